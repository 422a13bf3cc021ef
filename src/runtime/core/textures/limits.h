// The largest textures and surfaces. They are those of NVIDIA's recent devices.
#pragma once

#include <driver_types.h>

#include <cstdint>

namespace smelt::runtime {

inline constexpr uint64_t maxLinearTexels = 1 << 28;
inline constexpr uint64_t texturePitchAlignment = 32;

void addTextureLimits(cudaDeviceProp& properties);

/// Properties that hold those limits and nothing else.
const cudaDeviceProp& textureLimits();

}  // namespace smelt::runtime
