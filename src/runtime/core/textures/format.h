#pragma once

#include <texture_types.h>

#include <cstdint>

#include "image/texture_abi.h"

namespace smelt::runtime {

/// The format of a texel: one, two or four channels of the same type.
class TexelFormat {
 public:
  /// Throws if there is no such format.
  explicit TexelFormat(const cudaChannelFormatDesc& description);

  const cudaChannelFormatDesc& description() const { return description_; }
  uint32_t channels() const { return description_.z != 0 ? 4 : description_.y != 0 ? 2 : 1; }
  uint32_t channelBits() const { return description_.x; }
  uint32_t bytes() const { return channels() * channelBits() / 8; }
  bool givesFloats(cudaTextureReadMode mode) const {
    return description_.f == cudaChannelFormatKindFloat ||
           (mode == cudaReadModeNormalizedFloat && channelBits() < 32);
  }
  /// Throws if the format cannot be read in that mode.
  image::ChannelKind kind(cudaTextureReadMode mode) const;
  /// One channel of a border colour, as a texel would store it.
  uint32_t encode(float value, cudaTextureReadMode mode) const;

 private:
  cudaChannelFormatDesc description_;
};

/// The bits of the half for an sRGB byte, with the 8 digits that NVIDIA's devices keep.
uint32_t srgbAsHalf(uint32_t byte);
uint32_t toSrgb(float linear);

}  // namespace smelt::runtime
