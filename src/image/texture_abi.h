// What a texture or surface object points to. Device code includes this file too.
#pragma once

#include <stdint.h>

namespace smelt::image {

/// Filter weights and levels of detail count in 256ths.
inline constexpr uint32_t textureFractionBits = 8;
/// A normalised coordinate becomes a fixed-point number with this many bits of fraction.
inline constexpr uint32_t textureCoordinateBits = 23;
inline constexpr uint32_t maxTextureSide = 1U << 17;
inline constexpr uint32_t maxTextureLevels = 18;
inline constexpr uint32_t cubeFaces = 6;

/// How a channel's bits become a result.
enum class ChannelKind : uint32_t {
  Unsigned,
  Signed,
  UnsignedNormalized,
  SignedNormalized,
  Half,
  Float
};

/// In CUDA's order, but each is a bit: tests of those stay selects, and do not become a switch.
enum class AddressMode : uint32_t { Wrap = 1, Clamp = 2, Mirror = 4, Border = 8 };

/// Rows follow each other `rowBytes` apart, through all slices or layers.
struct TextureLevel {
  uint64_t texels;  ///< Device address, aligned like a texel.
  uint32_t rowBytes;
  uint32_t size[3];  ///< In texels. An unused axis has 1; layers and faces count as depth.
};

struct TextureAxis {
  AddressMode mode = AddressMode::Clamp;
  /// The bits of a normalised coordinate that count, which sets both its period and its precision.
  uint32_t coordinateMask;
};

/// It does not change while a kernel runs.
struct TextureDescriptor {
  uint32_t channels;
  uint32_t channelBits;
  uint32_t texelShift;  ///< The logarithm of a texel's bytes.
  ChannelKind kind;
  uint32_t srgbChannels;  ///< So many of the first channels are looked up in `srgbAsHalf`.
  uint32_t isNormalized;  ///< Coordinates run from 0 to 1.
  uint32_t blendsTexels;
  uint32_t blendsLevels;
  int32_t lodBias;
  int32_t minLod;  ///< Both lie within the levels that exist.
  int32_t maxLod;
  uint32_t lastLayer;
  TextureAxis axes[3];
  uint32_t border[4];  ///< As a texel would store it.
  TextureLevel levels[maxTextureLevels];
  uint32_t srgbAsHalf[256];
};

}  // namespace smelt::image
