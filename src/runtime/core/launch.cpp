#include "runtime/core/launch.h"

#include <algorithm>
#include <cstring>

#include "image/check_abi.h"
#include "runtime/checker/checker.h"
#include "runtime/core/grid_phases.h"
#include "runtime/core/grid_slicer.h"
#include "runtime/core/properties.h"
#include "runtime/support/steady_time.h"

namespace smelt::runtime {
namespace {

using ArgumentBlock = std::vector<std::byte>;

/// CUDA lets a kernel use a pointer to registered memory, which has another address on most
/// devices.
void translateHostPointer(const Memory& memory, std::byte* argument) {
  uint64_t address = 0;
  std::memcpy(&address, argument, sizeof address);
  address = memory.addressForKernels(address);
  std::memcpy(argument, &address, sizeof address);
}

ArgumentBlock packArguments(Context& context, const image::Kernel& kernel, void* const* arguments) {
  require(arguments != nullptr || kernel.parameters.empty());
  ArgumentBlock block(std::max<size_t>(kernel.argumentBytes, sizeof(image::LaunchHeader)));
  for (const image::Parameter& parameter : kernel.parameters) {
    std::byte* slot = block.data() + parameter.offset;
    std::memcpy(slot, *arguments++, parameter.size);
    if (parameter.size == sizeof(uint64_t)) translateHostPointer(context.memory(), slot);
  }
  return block;
}

/// It changes during a long launch, as the first slices finish.
uint64_t blocksWithinTimeLimit(const Variant& variant) {
  // A block that waited for one of a later slice would wait for ever.
  return variant.pace && !variant.kernel->spins ? variant.pace->sliceBlocks() : UINT64_MAX;
}

/// For a device that only counts its readings of the clock. The host's time makes it differ from
/// run to run, as a random seed should, and the leap keeps it ahead of the last kernel's count.
uint64_t nextStartTime() {
  static std::atomic<uint64_t> leaps = 0;
  return steadyNanoseconds() + (++leaps << 32);
}

void dispatchGrid(Context& context, Stream& stream, Function& function, const LaunchShape& shape,
                  const ArgumentBlock& packed, const std::shared_ptr<Activity>& activity,
                  Slice part, const Block& gridState = nullptr) {
  const KernelMemory::Access access = context.kernelMemory().prepare(function.kernel());
  const auto variant =
      function.variant(shape.block, shape.dynamicSharedBytes, access.translatesAddresses);
  const PipelineRecipe& recipe = variant->recipe;
  const uint64_t blocks = blocksIn(part.size);
  const Workspace::Loan workspace = context.workspace().lend(recipe, blocks);
  image::LaunchHeader header{.globals = function.globals(),
                             .log = function.kernel().writesLog ? context.log().address() : 0,
                             .workspace = workspace.block ? workspace.block->address() : 0,
                             .memoryMap = access.map};
  std::ranges::copy(shape.grid, header.gridDim);
  const Start start =
      blocks >= threadsWorthABatch / recipe.threads() ? Start::IfIdle : Start::Lazily;
  // Launches share the workspace's slots, and blocks that wait for each other need all the room.
  const uint32_t overlapping = workspace.block || function.kernel().spins ? 0 : stream.number();

  for (GridSlicer slicer(part.size, context.info().maxBlocksPerDispatch); !slicer.isDone();) {
    const Slice slice = slicer.take(std::min(workspace.maxBlocks, blocksWithinTimeLimit(*variant)));
    Block inMemory;
    if (recipe.code->readsArgumentsFromMemory) {
      inMemory = context.memory().exchangeHeap().allocate(packed.size());
      header.arguments = inMemory->address();
    }
    std::ranges::transform(slice.first, part.first, header.firstBlock, std::plus());
    ArgumentBlock block = packed;
    std::memcpy(block.data(), &header, sizeof header);
    if (const uint32_t offset = function.kernel().startTimeOffset) {
      const uint64_t time = nextStartTime();
      std::memcpy(&block[offset], &time, sizeof time);
    }
    if (inMemory) std::memcpy(inMemory->host(), block.data(), block.size());
    if (image::isChecked(*recipe.code))
      checker::describeLaunch(block, context.memory().checked(), shape.dynamicSharedBytes);
    stream.include(context.queue().enqueue(
        [variant, size = slice.size, block = std::move(block), inMemory, kept = workspace.block,
         gridState](Device& device) { device.dispatch(*variant->pipeline, size, block); },
        start, {variant->pace.get(), blocksIn(slice.size), 0, activity, overlapping}));
  }
}

}  // namespace

void checkShape(const LaunchShape& shape, uint32_t bound, uint64_t maxDynamicSharedBytes) {
  for (size_t axis = 0; axis < 3; ++axis) {
    require(shape.grid[axis] >= 1 && shape.grid[axis] <= cudaGridLimits[axis]);
    require(shape.block[axis] >= 1 && shape.block[axis] <= cudaBlockLimits[axis]);
  }
  const uint64_t threads = blocksIn(shape.block);
  require(threads <= cudaThreadsPerBlock && (bound == 0 || threads <= bound));
  require(shape.dynamicSharedBytes <= maxDynamicSharedBytes);
}

void checkLaunch(const Function& function, const LaunchShape& shape, const DeviceInfo& info) {
  checkShape(shape, function.kernel().maxThreadsPerBlock, function.maxDynamicSharedBytes());
  if (const uint64_t threads = blocksIn(shape.block); threads > info.maxThreadsPerBlock) {
    failLoudly(cudaErrorLaunchOutOfResources, "kernel " + demangle(function.kernel().name) +
                                                  " has " + std::to_string(threads) +
                                                  " threads in a block; " + info.name + " allows " +
                                                  std::to_string(info.maxThreadsPerBlock));
  }
}

void launch(Context& context, Stream& stream, Function& function, const LaunchShape& shape,
            void* const* arguments) {
  checkLaunch(function, shape, context.info());
  context.textureReferences().refresh();
  ArgumentBlock packed = packArguments(context, function.kernel(), arguments);
  std::shared_ptr<Activity> activity;
  if (context.trace()) {
    activity =
        std::make_shared<Activity>(Activity{function.kernel().name, stream.number(), true,
                                            shape.grid, shape.block, shape.dynamicSharedBytes});
  }
  if (function.kernel().syncsGrid()) {
    runGridPhases(context, function.kernel(), shape,
                  [&](const image::GridPhase& phase, Slice part, const Block& state) {
                    std::memcpy(packed.data() + packed.size() - sizeof phase, &phase, sizeof phase);
                    dispatchGrid(context, stream, function, shape, packed, activity, part, state);
                  });
  } else {
    dispatchGrid(context, stream, function, shape, packed, activity, {.size = shape.grid});
  }
  // A GPU's atomics do not exclude the host's, so the two take turns, unless the kernel may wait.
  if (function.kernel().meetsHost && !function.kernel().spins && !context.info().usesHostAddresses)
    context.wait(stream.last());
  if (Statistics* statistics = context.statistics()) statistics->addLaunch();
}

}  // namespace smelt::runtime
