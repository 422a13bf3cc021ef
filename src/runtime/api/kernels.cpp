// Launches, function attributes and occupancy.
#include <algorithm>

#include "runtime/api/entry.h"
#include "runtime/core/graphs/work.h"
#include "runtime/core/properties.h"

using namespace smelt::runtime;

namespace {

cudaError_t withFunction(const void* kernel, const auto& body) {
  return withContext([&](Context& context) { body(*context.modules().function(kernel)); });
}

void issue(Context& context, cudaStream_t stream, const void* kernel, const LaunchShape& shape,
           void** arguments) {
  if (!context.captures().includes(stream)) {
    const std::shared_ptr<Function> function = context.modules().function(kernel);
    launch(context, *context.stream(stream), *function, shape, arguments);
    return;
  }
  try {
    context.captures().add(stream, KernelWork(context, kernel, shape, arguments));
  } catch (const Failure&) {
    context.captures().spoil(stream);
    throw;
  }
}

/// The event, if any, by which a launch tells of its progress. We record it at the launch's end.
cudaEvent_t eventOf(const cudaLaunchAttribute& attribute) {
  if (attribute.id == cudaLaunchAttributeProgrammaticEvent)
    return attribute.val.programmaticEvent.event;
  const bool tellsOfStart = attribute.id == cudaLaunchAttributeLaunchCompletionEvent;
  return tellsOfStart ? attribute.val.launchCompletionEvent.event : nullptr;
}

/// Any call that takes a kernel takes these handles too, so they are its address.
template <class Handle>
cudaError_t getHandle(Handle* handle, const void* kernel) {
  return withFunction(
      kernel, [&](Function&) { output(handle) = static_cast<Handle>(const_cast<void*>(kernel)); });
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  return withContext([&](Context& context) {
    issue(context, stream, kernel, shapeOf(grid, block, sharedBytes), arguments);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
  return withContext([&](Context& context) {
    require(input(config).attrs != nullptr || config->numAttrs == 0);
    const std::span attributes(config->attrs, config->numAttrs);
    for (const cudaLaunchAttribute& attribute : attributes)
      checkLaunchAttribute(attribute.id, attribute.val);
    issue(context, config->stream, kernel,
          shapeOf(config->gridDim, config->blockDim, config->dynamicSmemBytes), arguments);
    for (const cudaLaunchAttribute& attribute : attributes) {
      if (cudaEvent_t event = eventOf(attribute)) {
        const cudaError_t status = cudaEventRecord(event, config->stream);
        require(status == cudaSuccess, status);
      }
    }
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
  // Any grid will do, since its blocks need not run at the same time.
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel) {
  return getHandle(function, kernel);
}

cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  return getHandle(handle, kernel);
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return withFunction(kernel,
                      [&](Function& function) { output(name) = function.kernel().name.c_str(); });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return withFunction(kernel,
                      [&](Function& function) { output(attributes) = function.attributes(); });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return withFunction(kernel, [&](Function& function) {
    if (attribute < cudaFuncAttributeClusterDimMustBeSet ||
        attribute > cudaFuncAttributeClusterSchedulingPolicyPreference) {
      function.setAttribute(attribute, value);
    } else if (attribute <= cudaFuncAttributeRequiredClusterDepth) {
      checkLaunchAttribute(cudaLaunchAttributeClusterDimension,
                           {.clusterDim = {static_cast<unsigned>(value), 1, 1}});
    }
  });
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
