#include "runtime/core/launch.h"

#include <algorithm>
#include <cstring>

#include "runtime/core/properties.h"

namespace smelt::runtime {
namespace {

using ArgumentBlock = std::vector<std::byte>;

constexpr double threadsWorthABatch = 1 << 20;

void checkShape(const Function& function, const LaunchShape& shape, const DeviceInfo& info) {
  for (size_t axis = 0; axis < 3; ++axis) {
    require(shape.grid[axis] >= 1 && shape.grid[axis] <= cudaGridLimits[axis]);
    require(shape.block[axis] >= 1 && shape.block[axis] <= cudaBlockLimits[axis]);
  }
  const uint32_t threads = shape.block[0] * shape.block[1] * shape.block[2];
  const uint32_t bound = function.kernel().maxThreadsPerBlock;
  require(threads <= cudaThreadsPerBlock && (bound == 0 || threads <= bound));
  require(shape.dynamicSharedBytes <= function.maxDynamicSharedBytes());
  if (threads > info.maxThreadsPerBlock) {
    failLoudly(cudaErrorLaunchOutOfResources, "kernel " + demangle(function.kernel().name) +
                                                  " has " + std::to_string(threads) +
                                                  " threads in a block; " + info.name + " allows " +
                                                  std::to_string(info.maxThreadsPerBlock));
  }
}

/// CUDA lets a kernel use a pointer to pinned memory, which has another address on most devices.
void translatePinnedPointer(const Memory& memory, std::byte* argument) {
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
    if (parameter.size == sizeof(uint64_t)) translatePinnedPointer(context.memory(), slot);
  }
  return block;
}

/// Calls `visit(firstBlock, blocks)` to cover `grid` in order.
void forEachSlice(Dimensions grid, Dimensions limit, const auto& visit) {
  // A slice that is cut in one axis is one block thick in the later ones.
  if (grid[0] > limit[0]) limit[1] = 1;
  if (grid[1] > limit[1] || grid[0] > limit[0]) limit[2] = 1;
  Dimensions first{};
  Dimensions size{};
  for (first[2] = 0; first[2] < grid[2]; first[2] += size[2]) {
    for (first[1] = 0; first[1] < grid[1]; first[1] += size[1]) {
      for (first[0] = 0; first[0] < grid[0]; first[0] += size[0]) {
        for (size_t axis = 0; axis < 3; ++axis) {
          size[axis] = std::min(limit[axis], grid[axis] - first[axis]);
        }
        visit(first, size);
      }
    }
  }
}

}  // namespace

void launch(Context& context, Stream& stream, Function& function, const LaunchShape& shape,
            void* const* arguments) {
  checkShape(function, shape, context.info());
  const ArgumentBlock packed = packArguments(context, function.kernel(), arguments);
  const auto variant = function.variant(shape.block, shape.dynamicSharedBytes);
  image::LaunchHeader header{.globals = function.globals(),
                             .log = function.kernel().writesLog ? context.log().address() : 0};
  std::ranges::copy(shape.grid, header.gridDim);

  const double threads =
      1.0 * shape.grid[0] * shape.grid[1] * shape.grid[2] * variant->recipe.threads();
  const Start start = threads >= threadsWorthABatch ? Start::IfIdle : Start::Lazily;

  const auto dispatchSlice = [&](Dimensions firstBlock, Dimensions blocks) {
    Block inMemory;
    if (variant->recipe.code->readsArgumentsFromMemory) {
      inMemory = context.memory().exchangeHeap().allocate(packed.size());
      header.arguments = inMemory->address();
    }
    std::ranges::copy(firstBlock, header.firstBlock);
    ArgumentBlock block = packed;
    std::memcpy(block.data(), &header, sizeof header);
    if (inMemory) std::memcpy(inMemory->host(), block.data(), block.size());
    stream.include(context.queue().enqueue(
        [variant, blocks, block = std::move(block), inMemory](Device& device) {
          device.dispatch(*variant->pipeline, blocks, block);
        },
        start));
  };
  forEachSlice(shape.grid, context.info().maxBlocksPerDispatch, dispatchSlice);
}

}  // namespace smelt::runtime
