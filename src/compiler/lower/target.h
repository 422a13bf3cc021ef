// What a kind of device can do, as far as lowering cares.
#pragma once

#include <cstdint>
#include <limits>

namespace smelt::lower {

struct Target {
  bool isCpu = false;
  /// Warp operations run on 32 lanes in lockstep, and barriers ignore threads that have exited.
  bool hasWarps = false;
  /// Shared memory can be read and written as values of any type, not only as one array.
  bool hasSharedViews = false;
  bool hasVectorAccess = false;
  bool hasFloatAtomics = false;
  bool hasFusedMultiplyAdd = false;
  /// Float division and square root are correctly rounded.
  bool hasExactDivide = false;
  /// The driver fuses a product with a sum when it may, and NVIDIA's then keeps subnormals, which
  /// its Fma flushes.
  bool fusesByItself = false;
  bool gainsByUnrolling = false;
  bool includesLavapipe = false;
  /// How much of the argument block can be read without going through memory.
  uint32_t inlineArgumentBytes = 0;
};

inline constexpr Target cpuTarget = {
    .isCpu = true,
    .hasWarps = true,
    .hasSharedViews = true,
    .hasVectorAccess = true,
    .hasFloatAtomics = true,
    .hasFusedMultiplyAdd = true,
    .hasExactDivide = true,
    .inlineArgumentBytes = std::numeric_limits<uint32_t>::max(),
};

/// A desktop GPU with 32-wide subgroups.
inline constexpr Target nativeVulkanTarget = {
    .hasWarps = true,
    .hasSharedViews = true,
    .hasVectorAccess = true,
    .hasFloatAtomics = true,
    .hasFusedMultiplyAdd = true,
    .fusesByItself = true,
    .gainsByUnrolling = true,
    .inlineArgumentBytes = 256,
};

/// Any other Vulkan device.
inline constexpr Target portableVulkanTarget = {.includesLavapipe = true,
                                                .inlineArgumentBytes = 128};

}  // namespace smelt::lower
