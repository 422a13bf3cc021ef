// Launches, function attributes and occupancy.
#include <algorithm>

#include "runtime/api/entry.h"
#include "runtime/core/launch.h"
#include "runtime/core/properties.h"

using namespace smelt::runtime;

namespace {

cudaError_t withFunction(const void* kernel, const auto& body) {
  return withContext([&](Context& context) { body(*context.modules().function(kernel)); });
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return withContext([&](Context& context) {
    const std::shared_ptr<Function> function = context.modules().function(kernel);
    const LaunchShape shape{{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes};
    launch(context, *context.stream(stream), *function, shape, arguments);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return withFunction(kernel,
                      [&](Function& function) { output(attributes) = function.attributes(); });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return withFunction(kernel, [&](Function& function) { function.setAttribute(attribute, value); });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache config) {
  return withFunction(kernel, [&](Function&) {
    require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig config) {
  return withFunction(kernel, [&](Function&) {
    require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags) {
  return withFunction(kernel, [&](Function& function) {
    require(blockSize > 0 && flags <= cudaOccupancyDisableCachingOverride);
    output(blocks) = function.residentBlocks(blockSize, sharedBytes);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int blockSize, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, blockSize,
                                                                sharedBytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel,
                                                      int blocks, int blockSize) {
  return withContext([&](Context& context) {
    const std::shared_ptr<Function> function = context.modules().function(kernel);
    require(blocks > 0 && blockSize > 0);
    require(static_cast<uint32_t>(blocks) <= function->residentBlocks(blockSize, 0));
    const cudaFuncAttributes attributes = function->attributes();
    const uint64_t share = sharedBytesPerMultiprocessor / blocks;
    output(sharedBytes) = std::min<uint64_t>(share - attributes.sharedSizeBytes,
                                             attributes.maxDynamicSharedSizeBytes);
  });
}
