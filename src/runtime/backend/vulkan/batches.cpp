#include "runtime/backend/vulkan/batches.h"

namespace smelt::runtime::vulkan {
namespace {

struct Usage {
  VkPipelineStageFlags stage;
  VkAccessFlags reads;
  VkAccessFlags writes;
};

Usage usageOf(Batches::Work work) {
  if (work == Batches::Work::Compute) {
    return {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT,
            VK_ACCESS_SHADER_WRITE_BIT};
  }
  return {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT,
          VK_ACCESS_TRANSFER_WRITE_BIT};
}

}  // namespace

Batches::Batches(const LogicalDevice& device)
    : device_(device),
      pool_(device, device.vkDestroyCommandPool),
      timeline_(device, device.vkDestroySemaphore) {
  const uint32_t family = *device.physical.queueFamily;
  device.vkGetDeviceQueue(device.handle, family, 0, &queue_);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = family};
  check(device.vkCreateCommandPool(device.handle, &pool, nullptr, pool_.put()),
        "create a command pool");
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo semaphore{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
  check(device.vkCreateSemaphore(device.handle, &semaphore, nullptr, timeline_.put()),
        "create a semaphore");
}

VkCommandBuffer Batches::commands() {
  if (open_) return open_;
  open_ = spare_ ? std::exchange(spare_, VK_NULL_HANDLE) : beginBuffer();
  // A submission sees all that was written before the signals that the host has seen.
  if (!submitted_.empty() && submitted_.back().ticket <= completed()) allowOverlap();
  return open_;
}

VkCommandBuffer Batches::commandsFor(Work work, bool writesMappedMemory) {
  commands();
  const bool overlaps = std::exchange(mayOverlap_, false);
  if (!overlaps || work != Work::Compute || lastWork_ != Work::Compute) {
    const Usage usage = usageOf(work);
    barrier(usage.stage, usage.reads | usage.writes);
  }
  hasWritesForHost_ |= writesMappedMemory;
  lastWork_ = work;
  return open_;
}

void Batches::submit(Ticket ticket) {
  commands();
  if (std::exchange(hasWritesForHost_, false)) {
    barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
  }
  VkSemaphore timeline = timeline_.get();
  const VkTimelineSemaphoreSubmitInfo values{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = 1,
      .pSignalSemaphoreValues = &ticket};
  submitOpenBuffer({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                    .pNext = &values,
                    .signalSemaphoreCount = 1,
                    .pSignalSemaphores = &timeline},
                   ticket);
  lastTicket_ = ticket;
  spare_ = beginBuffer();
}

void Batches::interject(const VkSubmitInfo& other) {
  if (open_) submitOpenBuffer({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO}, lastTicket_ + 1);
  check(device_.vkQueueSubmit(queue_, 1, &other, VK_NULL_HANDLE), "submit a semaphore");
}

void Batches::submitOpenBuffer(VkSubmitInfo info, Ticket idleAt) {
  VkCommandBuffer commands = std::exchange(open_, VK_NULL_HANDLE);
  check(device_.vkEndCommandBuffer(commands), "record commands");
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands;
  check(device_.vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submit commands");
  submitted_.push_back({commands, idleAt});
}

Ticket Batches::completed() const {
  Ticket ticket = 0;
  check(device_.vkGetSemaphoreCounterValue(device_.handle, timeline_.get(), &ticket),
        "query the device");
  // Some drivers report a lost device only by releasing every waiter.
  if (ticket == UINT64_MAX) check(VK_ERROR_DEVICE_LOST, "query the device");
  return ticket;
}

void Batches::wait(Ticket ticket) const {
  VkSemaphore timeline = timeline_.get();
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &timeline,
                                 .pValues = &ticket};
  check(device_.vkWaitSemaphores(device_.handle, &info, UINT64_MAX), "wait for the device");
  completed();
}

VkCommandBuffer Batches::beginBuffer() {
  VkCommandBuffer commands = takeIdleBuffer();
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.vkBeginCommandBuffer(commands, &info), "begin a command buffer");
  return commands;
}

VkCommandBuffer Batches::takeIdleBuffer() {
  VkCommandBuffer commands = VK_NULL_HANDLE;
  if (!submitted_.empty() && submitted_.front().ticket <= completed()) {
    commands = submitted_.front().commands;
    submitted_.pop_front();
    return commands;
  }
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                         .commandBufferCount = 1};
  check(device_.vkAllocateCommandBuffers(device_.handle, &info, &commands),
        "allocate a command buffer");
  return commands;
}

/// Only the last command's stage need be named: the barrier before it chains to the earlier ones.
void Batches::barrier(VkPipelineStageFlags stage, VkAccessFlags access) {
  const Usage last = usageOf(lastWork_);
  const VkMemoryBarrier memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = last.writes,
                               .dstAccessMask = access};
  device_.vkCmdPipelineBarrier(open_, last.stage, stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace smelt::runtime::vulkan
