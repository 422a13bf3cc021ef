#include "runtime/core/properties.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/core/textures/limits.h"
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
  properties.persistingL2CacheMaxSize = 2 * mebibyte;
  properties.accessPolicyMaxWindowSize = 128 * mebibyte;
  properties.singleToDoublePrecisionPerfRatio = 2;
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
  properties.managedMemory = info.wrapAlignment != 0;
  properties.directManagedMemAccessFromHost = properties.managedMemory;
  // A GPU promises the host its writes only when a batch ends.
  properties.concurrentManagedAccess = properties.managedMemory && info.usesHostAddresses;
  properties.hostNativeAtomicSupported = info.usesHostAddresses;
  properties.canUseHostPointerForRegisteredMem = info.usesHostAddresses;
  properties.timelineSemaphoreInteropSupported = info.importsTimelineSemaphores;
  properties.cooperativeLaunch = 1;
  properties.memoryPoolsSupported = 1;
  properties.globalL1CacheSupported = 1;
  properties.localL1CacheSupported = 1;
  // Copies run beside the host's work, though not beside kernels. Programs quit if these are 0.
  properties.deviceOverlap = 1;
  properties.asyncEngineCount = 1;
  addLaunchLimits(properties, info);
  addNominalFigures(properties);
  addTextureLimits(properties);
  return properties;
}

std::optional<std::array<int, 3>> parsePciAddress(const char* text) {
  std::vector<int> fields;
  char* end = nullptr;
  do {
    fields.push_back(static_cast<int>(std::strtol(text, &end, 16)));
    if (end == text) return std::nullopt;
    text = end + 1;
  } while (*end == ':');
  if (fields.size() == 2) fields.insert(fields.begin(), 0);
  if (fields.size() != 3 || (*end != '\0' && *end != '.')) return std::nullopt;
  return std::array{fields[0], fields[1], fields[2]};
}

int attributeOf(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define __SMELT_ATTRIBUTE(name, value, field) \
  case cudaDevAttr##name:                     \
    return static_cast<int>(properties.field);
#include <smelt/device_attributes.def>
#undef __SMELT_ATTRIBUTE
#define __SMELT_ABSENT_FEATURE(name, value) case cudaDevAttr##name:
#include <smelt/absent_features.def>
#undef __SMELT_ABSENT_FEATURE
    return 0;
    case cudaDevAttrMemSyncDomainCount:
      return 1;
    case cudaDevAttrHostNumaId:
      return -1;
    default:
      throw Failure(cudaErrorInvalidValue);
  }
}

}  // namespace smelt::runtime
