// How a device describes itself in CUDA's terms.
#pragma once

#include <driver_types.h>

#include "runtime/backend/backend.h"

namespace smelt::runtime {

inline constexpr int capabilityMajor = 7;
inline constexpr uint32_t warpLanes = 32;
inline constexpr uint32_t maxBlocksPerMultiprocessor = 32;
inline constexpr int nominalRegistersPerThread = 32;

// CUDA's limits, whatever the device.
inline constexpr uint32_t cudaThreadsPerBlock = 1024;
inline constexpr Dimensions cudaBlockLimits = {1024, 1024, 64};
inline constexpr Dimensions cudaGridLimits = {INT32_MAX, 65535, 65535};
inline constexpr uint32_t cudaSharedBytes = 48 * 1024;
inline constexpr uint32_t cudaOptInSharedBytes = 227 * 1024;
inline constexpr uint32_t sharedBytesPerMultiprocessor = cudaOptInSharedBytes;
inline constexpr uint64_t cudaMaxPitch = INT32_MAX;

cudaDeviceProp describe(const DeviceInfo& info);

/// Reads "[domain:]bus:device[.function]", in hexadecimal.
std::optional<std::array<int, 3>> parsePciAddress(const char* text);

/// Throws cudaErrorInvalidValue for an unknown attribute.
int attributeOf(const cudaDeviceProp& properties, cudaDeviceAttr attribute);

}  // namespace smelt::runtime
