// The names of image::Feature bits, as messages and settings spell them.
#pragma once

#include <cstdint>
#include <string>

#include "image/image.h"

namespace smelt::runtime {

/// MoltenVK reports the last two, but its translation to MSL does not deliver them.
inline constexpr uint32_t lackedByMoltenVk =
    image::CooperativeMatrices | image::SharedExplicitLayout | image::Float64 |
    image::Float64Rounding | image::GlobalInt64Atomics | image::SharedInt64Atomics |
    image::GlobalFloat64AtomicAdd | image::SharedFloat32AtomicAdd | image::MemoryModel |
    image::ShaderClock;

/// The names of a set of features, separated by commas.
std::string featureNames(uint32_t features);

/// 0 for an unknown name. "all-optional" stands for all that a portable form does without, and
/// "like-apple" for all that MoltenVK lacks.
uint32_t featuresNamed(const std::string& name);

}  // namespace smelt::runtime
