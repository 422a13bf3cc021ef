#include "runtime/backend/vulkan/device.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "runtime/backend/vulkan/batches.h"
#include "runtime/backend/vulkan/buffer.h"
#include "runtime/backend/vulkan/pipelines.h"
#include "runtime/backend/vulkan/row_kernel.h"
#include "runtime/backend/vulkan/semaphores.h"
#include "runtime/backend/vulkan/timestamps.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime::vulkan {
namespace {

/// Drivers have been known to keep a transfer's size in 32 bits.
constexpr uint64_t maxTransferBytes = 1024 * mebibyte;

/// Up to here, changing from kernels to a transfer and back takes longer than the copy.
constexpr uint64_t smallCopyBytes = 256 * kibibyte;

class VulkanDevice final : public Device {
 public:
  VulkanDevice(const PhysicalDevice& physical, const Capabilities& capabilities)
      : device_(physical),
        ledger_(capabilities.allowance),
        pipelines_(device_, capabilities),
        timestamps_(device_),
        batches_(device_),
        isSoftware_(capabilities.info.isSoftware),
        kernelsReachMappedMemory_(capabilities.info.wrapAlignment == 0) {}

  ~VulkanDevice() override { device_.vkDeviceWaitIdle(device_.handle); }

  std::unique_ptr<Buffer> allocate(uint64_t bytes, MemoryKind kind) override {
    if (kind == MemoryKind::Exchange) kernelsReachMappedMemory_ = true;
    return allocateBuffer(device_, ledger_, bytes, kind);
  }

  std::unique_ptr<Buffer> wrap(std::span<std::byte> pages, std::shared_ptr<void> owner) override {
    kernelsReachMappedMemory_ = true;
    return wrapPages(device_, ledger_, pages, std::move(owner));
  }

  std::unique_ptr<Buffer> importMemory(int file, uint64_t bytes, bool isDedicated) override {
    kernelsReachMappedMemory_ = true;
    return importBuffer(device_, ledger_, file, bytes, isDedicated);
  }

  std::unique_ptr<Semaphore> importSemaphore(int file, bool isTimeline) override {
    return vulkan::importSemaphore(device_, batches_, file, isTimeline);
  }

  std::optional<uint64_t> availableBytes() override {
    const uint64_t left = ledger_.bytesLeft();
    return std::min(left, remainingBudget(device_.physical).value_or(left));
  }

  std::unique_ptr<Pipeline> buildPipeline(const PipelineRecipe& recipe) override {
    return pipelines_.build(recipe);
  }

  void dispatch(const Pipeline& pipeline, Dimensions blocks,
                std::span<const std::byte> arguments) override {
    run(batches_.commandsFor(Batches::Work::Compute, kernelsReachMappedMemory_), pipeline, blocks,
        arguments);
  }

  void allowOverlap() override { batches_.allowOverlap(); }

  void copy(Region to, Region from, Rows rows) override {
    if (!suitsTransfer(to, from, rows)) {
      moveRows(planCopy(to, from, rows), to, true);
      return;
    }
    VkCommandBuffer commands = batches_.commandsFor(Batches::Work::Transfer, to.host() != nullptr);
    for (uint64_t at = 0; at < rows.width; at += maxTransferBytes) {
      const VkBufferCopy part{from.offset + at, to.offset + at,
                              std::min(maxTransferBytes, rows.width - at)};
      device_.vkCmdCopyBuffer(commands, handleOf(*from.buffer), handleOf(*to.buffer), 1, &part);
    }
  }

  void fill(Region to, uint8_t value, Rows rows) override {
    moveRows(planFill(to, value, rows), to, false);
  }

  std::unique_ptr<Timestamp> timestamp() override { return timestamps_.write(batches_.commands()); }

  void submit(Ticket ticket) override { batches_.submit(ticket); }
  Ticket completed() override { return batches_.completed(); }
  void wait(Ticket ticket) override { batches_.wait(ticket); }

 private:
  /// Vulkan's own transfers suit one long row that crosses the bus. Within the device they reach a
  /// third of a kernel's speed, they take a microsecond for each row, and they fill only words.
  bool suitsTransfer(Region to, Region from, Rows rows) const {
    if (rows.count > 1) return false;
    if (unitOf(to.address() | from.address()) == 1) return true;
    const bool crossesBus = to.host() || from.host();
    return crossesBus && (isSoftware_ || rows.width > smallCopyBytes || unitOf(rows.width) == 1);
  }

  void run(VkCommandBuffer commands, const Pipeline& pipeline, Dimensions blocks,
           std::span<const std::byte> arguments) const {
    const auto& built = static_cast<const VulkanPipeline&>(pipeline);
    device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, built.handle.get());
    if (const uint32_t bytes = std::min<size_t>(built.pushedBytes, arguments.size())) {
      device_.vkCmdPushConstants(commands, pipelines_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                 bytes, arguments.data());
    }
    device_.vkCmdDispatch(commands, blocks[0], blocks[1], blocks[2]);
  }

  void moveRows(const RowPlan& plan, Region to, bool copies) {
    VkCommandBuffer commands = batches_.commandsFor(Batches::Work::Compute, to.host() != nullptr);
    for (const RowDispatch& part : plan) {
      run(commands, rowPipeline(part.unitBytes, copies), part.blocks(),
          std::as_bytes(std::span(&part.arguments, 1)));
    }
  }

  const Pipeline& rowPipeline(uint32_t unitBytes, bool copies) {
    std::unique_ptr<Pipeline>& pipeline = rowPipelines_[{unitBytes, copies}];
    if (!pipeline) {
      const image::Kernel kernel = rowKernel(unitBytes, copies);
      pipeline = pipelines_.build(
          {.kernel = &kernel, .code = kernel.forms.data(), .block = {rowKernelThreads, 1, 1}});
    }
    return *pipeline;
  }

  LogicalDevice device_;
  Ledger ledger_;
  PipelineBuilder pipelines_;
  TimestampPool timestamps_;
  std::map<std::pair<uint32_t, bool>, std::unique_ptr<Pipeline>> rowPipelines_;
  Batches batches_;
  const bool isSoftware_;
  /// MemoryKind::Host only stages copies, unless the device cannot wrap pages for pinned memory.
  std::atomic<bool> kernelsReachMappedMemory_;
};

}  // namespace

std::unique_ptr<Device> openDevice(const PhysicalDevice& physical,
                                   const Capabilities& capabilities) {
  return std::make_unique<VulkanDevice>(physical, capabilities);
}

}  // namespace smelt::runtime::vulkan
