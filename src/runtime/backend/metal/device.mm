#include "runtime/backend/metal/device.h"

#include <algorithm>

#include "runtime/backend/metal/batches.h"
#include "runtime/backend/metal/row_kernel.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::metal {
namespace {

/// A blit of 4 GiB fails without a word.
constexpr uint64_t maxBlitBytes = 2048 * mebibyte;

/// On macOS a blit moves whole, aligned words. It also takes a command for each row.
bool suitsBlit(uint64_t offsets, Rows rows) {
  return rows.count == 1 && (offsets | rows.width) % sizeof(uint32_t) == 0;
}

Owned<id<MTLCommandQueue>> newQueue(id<MTLDevice> device, const DeviceInfo& info) {
  // A full queue blocks whoever asks for a command buffer. Each command of the open batch may have
  // one that is not yet committed, so there must be room for them all.
  const NSUInteger depth = 2 * (info.maxCommandsPerBatch + info.maxBatchesInFlight);
  Owned queue([device newCommandQueueWithMaxCommandBufferCount:depth]);
  if (!queue) failLoudly(cudaErrorInitializationError, "Metal could not open " + info.name);
  [queue.get() setLabel:@"Smelt"];
  return queue;
}

void encodeDispatch(id<MTLComputeCommandEncoder> encoder, const Pipeline& pipeline,
                    Dimensions blocks, std::span<const std::byte> arguments) {
  const auto& built = static_cast<const MetalPipeline&>(pipeline);
  [encoder setComputePipelineState:built.state.get()];
  if (const NSUInteger bytes = std::min<size_t>(built.inlineBytes, arguments.size())) {
    [encoder setBytes:arguments.data() length:bytes atIndex:0];
  }
  if (built.threadgroupBytes > 0) {
    [encoder setThreadgroupMemoryLength:built.threadgroupBytes atIndex:0];
  }
  [encoder dispatchThreadgroups:MTLSizeMake(blocks[0], blocks[1], blocks[2])
          threadsPerThreadgroup:MTLSizeMake(built.threads, 1, 1)];
}

class MetalDevice final : public Device {
 public:
  MetalDevice(id<MTLDevice> device, const DeviceInfo& info)
      : queue_(newQueue(device, info)),
        slabs_(device, queue_.get(), info),
        pipelines_(device, info),
        rowKernel_(pipelines_),
        batches_(device, queue_.get(), slabs_) {}

  std::unique_ptr<Buffer> allocate(uint64_t bytes, MemoryKind) override {
    const Pool pool;
    return slabs_.allocate(bytes);
  }

  std::unique_ptr<Buffer> wrap(std::span<std::byte> pages, std::shared_ptr<void> owner) override {
    const Pool pool;
    return slabs_.wrap(pages, std::move(owner));
  }

  std::optional<uint64_t> availableBytes() override { return slabs_.availableBytes(); }

  std::unique_ptr<Pipeline> buildPipeline(const PipelineRecipe& recipe) override {
    const Pool pool;
    return pipelines_.build(recipe);
  }

  void dispatch(const Pipeline& pipeline, Dimensions blocks,
                std::span<const std::byte> arguments) override {
    const Pool pool;
    takeBack();
    const std::string& name = static_cast<const MetalPipeline&>(pipeline).name;
    encodeDispatch(batches_.computeEncoder(name), pipeline, blocks, arguments);
  }

  void copy(Region to, Region from, Rows rows) override {
    const Pool pool;
    if (!suitsBlit(to.offset | from.offset, rows)) {
      run(planCopy(to, from, rows), RowKernel::Job::Copy);
      return;
    }
    blit("memcpy", rows.width, [&](id<MTLBlitCommandEncoder> encoder, uint64_t at, uint64_t bytes) {
      [encoder copyFromBuffer:handleOf(*from.buffer)
                 sourceOffset:from.offset + at
                     toBuffer:handleOf(*to.buffer)
            destinationOffset:to.offset + at
                         size:bytes];
    });
  }

  void fill(Region to, uint8_t value, Rows rows) override {
    const Pool pool;
    if (!suitsBlit(to.offset, rows)) {
      run(planFill(to, value, rows), RowKernel::Job::Fill);
      return;
    }
    blit("memset", rows.width, [&](id<MTLBlitCommandEncoder> encoder, uint64_t at, uint64_t bytes) {
      [encoder fillBuffer:handleOf(*to.buffer)
                    range:NSMakeRange(to.offset + at, bytes)
                    value:value];
    });
  }

  std::unique_ptr<Timestamp> timestamp() override {
    const Pool pool;
    return batches_.timestamp();
  }

  void encode(const NativeCommand& command) override {
    const Pool pool;
    if (command.target == NativeCommand::Target::Encoder) {
      takeBack();
      command.encode(batches_.computeEncoder(command.name));
      return;
    }
    if (!isLent_) meetTrackedWork();
    isLent_ = true;
    // The borrower may have made command buffers that we never see. This one ends after them all.
    if (batches_.lend(command)) takeBack();
  }

  void submit(Ticket ticket) override {
    const Pool pool;
    batches_.submit(ticket);
  }

  Ticket completed() override { return batches_.progress().completed(); }
  void wait(Ticket ticket) override { batches_.progress().wait(ticket); }

 private:
  /// Others' encoders know nothing of our fence, and Metal tracks no memory that ours reach by
  /// address. A dispatch that does nothing, but claims every buffer, is ordered against both.
  void meetTrackedWork() {
    id<MTLComputeCommandEncoder> encoder = batches_.computeEncoder("order");
    batches_.declareBuffers();
    const RowArguments nothing;
    encodeDispatch(encoder, rowKernel_.pipeline(RowKernel::Job::Fill, sizeof(uint32_t)), {1, 1, 1},
                   std::as_bytes(std::span(&nothing, 1)));
  }

  void takeBack() {
    if (std::exchange(isLent_, false)) meetTrackedWork();
  }

  /// Calls `encode(encoder, at, bytes)` to cover `total` bytes.
  void blit(std::string_view name, uint64_t total, const auto& encode) {
    takeBack();
    id<MTLBlitCommandEncoder> encoder = batches_.blitEncoder(name);
    for (uint64_t at = 0; at < total; at += maxBlitBytes) {
      encode(encoder, at, std::min(maxBlitBytes, total - at));
    }
  }

  void run(const RowPlan& plan, RowKernel::Job job) {
    for (const RowDispatch& part : plan) {
      dispatch(rowKernel_.pipeline(job, part.unitBytes), part.blocks(),
               std::as_bytes(std::span(&part.arguments, 1)));
    }
  }

  const Owned<id<MTLCommandQueue>> queue_;
  Slabs slabs_;
  PipelineBuilder pipelines_;
  RowKernel rowKernel_;
  Batches batches_;
  bool isLent_ = false;  ///< The last command made its own encoders.
};

}  // namespace

std::unique_ptr<Device> openDevice(id<MTLDevice> device, const DeviceInfo& info) {
  const Pool pool;
  return std::make_unique<MetalDevice>(device, info);
}

}  // namespace smelt::runtime::metal
