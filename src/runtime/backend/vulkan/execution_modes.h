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
  /// Whether to decorate bare float sums and products with NoContraction, since a driver may
  /// reorder them. The compiler leaves all bare for MoltenVK, and otherwise those that may be
  /// fused.
  bool forbidsContraction = false;
  /// Whether the latter can instead be allowed to fuse, and nothing more.
  bool allowsOnlyContraction = false;
};

/// A SPIR-V module with one entry point, plus the modes and what they require. Throws Failure.
std::vector<uint32_t> addExecutionModes(std::span<const std::byte> module,
                                        const ExecutionModes& modes);

}  // namespace smelt::runtime::vulkan
