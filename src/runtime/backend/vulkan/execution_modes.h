// The compiler cannot know which guarantees a device can give, so the runtime asks for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace smelt::runtime::vulkan {

/// Each list holds the widths of float for which its mode is set.
struct ExecutionModes {
  std::vector<uint32_t> signedZeroInfNanPreserve;
  std::vector<uint32_t> denormPreserve;
  std::vector<uint32_t> roundingModeRte;
  bool maximallyReconverges = false;
  /// Whether to decorate with NoContraction the float sums and products of a module in GLSL's
  /// memory model. The compiler leaves those bare, for MoltenVK.
  bool forbidsContraction = false;
};

/// A SPIR-V module with one entry point, plus the modes and what they require. Throws Failure.
std::vector<uint32_t> addExecutionModes(std::span<const std::byte> module,
                                        const ExecutionModes& modes);

}  // namespace smelt::runtime::vulkan
