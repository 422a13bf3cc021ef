#pragma once

#include <deque>

#include "runtime/backend/backend.h"
#include "runtime/backend/vulkan/logical_device.h"

namespace smelt::runtime::vulkan {

/// The device's queue: command buffers, the barriers between commands, and a timeline of tickets.
class Batches {
 public:
  enum class Work : uint8_t { Compute, Transfer };

  explicit Batches(const LogicalDevice& device);

  /// The open command buffer.
  VkCommandBuffer commands();
  /// The same, once it has been told that work of this kind follows all earlier work.
  VkCommandBuffer commandsFor(Work work, bool writesMappedMemory);
  /// Leaves out the barrier before the next work, if it and the last are both dispatches.
  void allowOverlap() { mayOverlap_ = true; }

  void submit(Ticket ticket);
  /// Submits the open batch's commands so far, and then `other`. The batch stays open.
  void interject(const VkSubmitInfo& other);
  Ticket completed() const;
  void wait(Ticket ticket) const;

 private:
  struct Submitted {
    VkCommandBuffer commands;
    Ticket ticket;
  };

  VkCommandBuffer takeIdleBuffer();
  VkCommandBuffer beginBuffer();
  void submitOpenBuffer(VkSubmitInfo info, Ticket idleAt);
  void barrier(VkPipelineStageFlags stage, VkAccessFlags access);

  const LogicalDevice& device_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Owned<VkCommandPool> pool_;
  Owned<VkSemaphore> timeline_;
  std::deque<Submitted> submitted_;
  VkCommandBuffer open_ = VK_NULL_HANDLE;
  VkCommandBuffer spare_ = VK_NULL_HANDLE;  ///< Begun while the device starts the last batch.
  Ticket lastTicket_ = 0;
  Work lastWork_ = Work::Transfer;
  bool mayOverlap_ = false;
  bool hasWritesForHost_ = false;
};

}  // namespace smelt::runtime::vulkan
