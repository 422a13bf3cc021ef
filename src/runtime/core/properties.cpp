#include "runtime/core/properties.h"

#include <algorithm>

#include "runtime/core/heap.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {
namespace {

/// No portable interface reports these, and programs divide by them.
void addNominalFigures(cudaDeviceProp& properties) {
  properties.regsPerBlock = 64 * kibibyte;
  properties.regsPerMultiprocessor = 64 * kibibyte;
  properties.totalConstMem = 64 * kibibyte;
  properties.clockRate = 1'000'000;
  properties.memoryClockRate = 1'000'000;
  properties.memoryBusWidth = 256;
  properties.l2CacheSize = 4 * mebibyte;
  properties.singleToDoublePrecisionPerfRatio = 2;
  properties.textureAlignment = Heap::alignment;
  properties.surfaceAlignment = Heap::alignment;
  properties.texturePitchAlignment = 32;
}

void addLaunchLimits(cudaDeviceProp& properties, const DeviceInfo& info) {
  properties.warpSize = warpLanes;
  properties.maxThreadsPerBlock = info.maxThreadsPerBlock;
  for (size_t axis = 0; axis < 3; ++axis) {
    properties.maxThreadsDim[axis] = std::min(cudaBlockLimits[axis], info.maxThreadsPerBlock);
    properties.maxGridSize[axis] = cudaGridLimits[axis];
  }
  properties.sharedMemPerBlock = cudaSharedBytes;
  properties.sharedMemPerBlockOptin = cudaOptInSharedBytes;
  properties.sharedMemPerMultiprocessor = sharedBytesPerMultiprocessor;
  properties.multiProcessorCount = info.multiprocessors;
  properties.maxThreadsPerMultiProcessor = info.threadsPerMultiprocessor;
  properties.maxBlocksPerMultiProcessor = maxBlocksPerMultiprocessor;
}

}  // namespace

cudaDeviceProp describe(const DeviceInfo& info) {
  cudaDeviceProp properties{};
  info.name.copy(properties.name, sizeof properties.name - 1);
  std::ranges::copy(info.uuid, properties.uuid.bytes);
  properties.pciDomainID = info.pciAddress[0];
  properties.pciBusID = info.pciAddress[1];
  properties.pciDeviceID = info.pciAddress[2];
  properties.major = capabilityMajor;
  properties.integrated = info.isIntegrated;
  properties.kernelExecTimeoutEnabled = info.batchTimeLimit.count() != 0;
  properties.totalGlobalMem = info.memoryBytes;
  properties.memPitch = cudaMaxPitch;
  properties.unifiedAddressing = 1;
  properties.canMapHostMemory = 1;
  properties.hostRegisterSupported = 1;
  properties.globalL1CacheSupported = 1;
  properties.localL1CacheSupported = 1;
  // Copies run beside the host's work, though not beside kernels. Programs quit if these are 0.
  properties.deviceOverlap = 1;
  properties.asyncEngineCount = 1;
  addLaunchLimits(properties, info);
  addNominalFigures(properties);
  return properties;
}

int attributeOf(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define __SMELT_ATTRIBUTE(name, value, field) \
  case cudaDevAttr##name:                     \
    return static_cast<int>(properties.field);
#include <smelt/device_attributes.def>
#undef __SMELT_ATTRIBUTE
    default:
      throw Failure(cudaErrorInvalidValue);
  }
}

}  // namespace smelt::runtime
