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
  bool hasFloatAtomics = false;  ///< In global memory.
  bool hasSharedFloatAtomics = false;
  /// Arithmetic on doubles, and atomic operations on 64 bits.
  bool hasDoubles = true;
  bool hasFusedMultiplyAdd = false;
  /// Float division and square root are correctly rounded.
  bool hasExactDivide = false;
  /// Float converts to and from half, to nearest and with subnormals. Vulkan promises neither.
  bool hasHalfConversion = false;
  /// The driver fuses a product with a sum when it may, and NVIDIA's then keeps subnormals, which
  /// its Fma flushes.
  bool fusesByItself = false;
  bool hasClock = false;
  bool gainsByUnrolling = false;
  /// Shuffles by a distance are quicker than those by an index.
  bool hasRelativeShuffles = false;
  bool includesNvidia = false;
  bool includesLavapipe = false;
  /// Apple's compiler builds the code in the end.
  bool includesApple = false;
  /// The driver translates SPIR-V to MSL, and loses the memory model and untyped memory on the way.
  bool includesMoltenVk = false;
  /// Of the matrices that a warp can multiply in hardware; 0 if it cannot.
  uint32_t matrixRows = 0;
  /// How much of the argument block can be read without going through memory.
  uint32_t inlineArgumentBytes = 0;

  constexpr bool isMetal() const { return includesApple && !includesMoltenVk; }
};

inline constexpr Target cpuTarget = {
    .isCpu = true,
    .hasWarps = true,
    .hasSharedViews = true,
    .hasVectorAccess = true,
    .hasFloatAtomics = true,
    .hasSharedFloatAtomics = true,
    .hasFusedMultiplyAdd = true,
    .hasExactDivide = true,
    .hasHalfConversion = true,
    .hasClock = true,
    .inlineArgumentBytes = std::numeric_limits<uint32_t>::max(),
};

/// A desktop GPU with 32-wide subgroups.
inline constexpr Target nativeVulkanTarget = {
    .hasWarps = true,
    .hasSharedViews = true,
    .hasVectorAccess = true,
    .hasFloatAtomics = true,
    .hasSharedFloatAtomics = true,
    .hasFusedMultiplyAdd = true,
    .fusesByItself = true,
    .hasClock = true,
    .gainsByUnrolling = true,
    .hasRelativeShuffles = true,
    .includesNvidia = true,
    .matrixRows = 16,
    .inlineArgumentBytes = 256,
};

/// An Apple GPU through Vulkan; or any other with 32-wide subgroups and no double.
inline constexpr Target moltenVkTarget = {
    .hasWarps = true,
    .hasVectorAccess = true,
    .hasDoubles = false,
    .hasFusedMultiplyAdd = true,
    .includesApple = true,
    .includesMoltenVk = true,
    .inlineArgumentBytes = 128,
};

/// Any other Vulkan device that has doubles.
inline constexpr Target portableVulkanTarget = {.includesLavapipe = true,
                                                .inlineArgumentBytes = 128};

/// Any Vulkan device that is left.
inline constexpr Target minimalVulkanTarget = {
    .hasDoubles = false, .includesLavapipe = true, .inlineArgumentBytes = 128};

inline constexpr Target metalTarget = {
    .hasWarps = true,
    .hasSharedViews = true,
    .hasVectorAccess = true,
    .hasFloatAtomics = true,
    .hasDoubles = false,
    .hasFusedMultiplyAdd = true,
    .hasExactDivide = true,
    .hasHalfConversion = true,
    .includesApple = true,
    .matrixRows = 8,
    .inlineArgumentBytes = 4096,
};

}  // namespace smelt::lower
