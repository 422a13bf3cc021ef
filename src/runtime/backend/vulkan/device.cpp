#include "runtime/backend/vulkan/device.h"

#include <algorithm>
#include <cstring>

#include "runtime/backend/vulkan/batches.h"
#include "runtime/backend/vulkan/buffer.h"
#include "runtime/backend/vulkan/pipelines.h"
#include "runtime/backend/vulkan/timestamps.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

/// Vulkan fills only whole words. Short and ragged rows are copied from a table that holds this
/// many bytes of each value.
constexpr uint64_t patternBytes = 64;

/// Drivers have been known to keep a transfer's size in 32 bits.
constexpr uint64_t maxTransferBytes = 1024 * mebibyte;

class VulkanDevice final : public Device {
 public:
  VulkanDevice(const PhysicalDevice& physical, const Capabilities& capabilities)
      : device_(physical),
        pipelines_(device_, capabilities),
        timestamps_(device_),
        batches_(device_) {}

  ~VulkanDevice() override { device_.vkDeviceWaitIdle(device_.handle); }

  std::unique_ptr<Buffer> allocate(uint64_t bytes, MemoryKind kind) override {
    return allocateBuffer(device_, bytes, kind);
  }

  std::optional<uint64_t> availableBytes() override { return remainingBudget(device_.physical); }

  std::unique_ptr<Pipeline> buildPipeline(const PipelineRecipe& recipe) override {
    return pipelines_.build(recipe);
  }

  void dispatch(const Pipeline& pipeline, Dimensions blocks,
                std::span<const std::byte> arguments) override {
    const auto& built = static_cast<const VulkanPipeline&>(pipeline);
    VkCommandBuffer commands = batches_.commandsFor(Batches::Work::Compute);
    device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, built.handle.get());
    if (const uint32_t bytes = std::min<size_t>(built.pushedBytes, arguments.size())) {
      device_.vkCmdPushConstants(commands, pipelines_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                 bytes, arguments.data());
    }
    device_.vkCmdDispatch(commands, blocks[0], blocks[1], blocks[2]);
  }

  void copy(Region to, Region from, Rows rows) override {
    std::vector<VkBufferCopy> parts;
    for (uint64_t row = 0; row < rows.count; ++row) {
      for (uint64_t at = 0; at < rows.width; at += maxTransferBytes) {
        parts.push_back({from.offset + row * from.pitch + at, to.offset + row * to.pitch + at,
                         std::min(maxTransferBytes, rows.width - at)});
      }
    }
    copyParts(batches_.commandsFor(Batches::Work::Transfer), *to.buffer, *from.buffer, parts);
  }

  void fill(Region to, uint8_t value, Rows rows) override {
    VkCommandBuffer commands = batches_.commandsFor(Batches::Work::Transfer);
    std::vector<VkBufferCopy> edges;
    const auto addEdge = [&](uint64_t start, uint64_t end) {
      if (start < end) edges.push_back({value * patternBytes, start, end - start});
    };
    for (uint64_t row = 0; row < rows.count; ++row) {
      const uint64_t start = to.offset + row * to.pitch;
      const uint64_t end = start + rows.width;
      if (rows.width <= patternBytes && (start % 4 != 0 || end % 4 != 0)) {
        addEdge(start, end);
        continue;
      }
      addEdge(start, roundUp(start, 4));
      addEdge(end / 4 * 4, end);
      fillWords(commands, *to.buffer, roundUp(start, 4), end / 4 * 4, value);
    }
    if (!edges.empty()) copyParts(commands, *to.buffer, patterns(), edges);
  }

  std::unique_ptr<Timestamp> timestamp() override { return timestamps_.write(batches_.commands()); }

  void submit(Ticket ticket) override { batches_.submit(ticket); }
  Ticket completed() override { return batches_.completed(); }
  void wait(Ticket ticket) override { batches_.wait(ticket); }

 private:
  void copyParts(VkCommandBuffer commands, const Buffer& to, const Buffer& from,
                 const std::vector<VkBufferCopy>& parts) const {
    device_.vkCmdCopyBuffer(commands, handleOf(from), handleOf(to), parts.size(), parts.data());
  }

  void fillWords(VkCommandBuffer commands, const Buffer& to, uint64_t start, uint64_t end,
                 uint8_t value) const {
    for (; start < end; start += maxTransferBytes) {
      device_.vkCmdFillBuffer(commands, handleOf(to), start,
                              std::min(maxTransferBytes, end - start), value * 0x01010101U);
    }
  }

  const Buffer& patterns() {
    if (patterns_) return *patterns_;
    constexpr int values = 256;
    patterns_ = allocate(values * patternBytes, MemoryKind::Exchange);
    require(patterns_ != nullptr, cudaErrorMemoryAllocation);
    for (int value = 0; value < values; ++value) {
      std::memset(patterns_->host + value * patternBytes, value, patternBytes);
    }
    return *patterns_;
  }

  LogicalDevice device_;
  PipelineBuilder pipelines_;
  TimestampPool timestamps_;
  std::unique_ptr<Buffer> patterns_;
  Batches batches_;
};

}  // namespace

std::unique_ptr<Device> openDevice(const PhysicalDevice& physical,
                                   const Capabilities& capabilities) {
  return std::make_unique<VulkanDevice>(physical, capabilities);
}

}  // namespace smelt::runtime::vulkan
