#include "runtime/core/textures/format.h"

#include <smelt/half/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/support/failure.h"

namespace smelt::runtime {
namespace {

using image::ChannelKind;

uint32_t truncateToHalf(float value) {
  return __smelt::_HalfFormat::__narrow(std::bit_cast<uint32_t>(value), __smelt::_Rounding::__rz);
}

uint32_t quantize(float value, float lowest, uint32_t bits) {
  if (std::isnan(value)) return 0;
  return std::lrint(std::clamp(value, lowest, 1.0F) * static_cast<float>((1U << bits) - 1));
}

}  // namespace

TexelFormat::TexelFormat(const cudaChannelFormatDesc& description) : description_(description) {
  const auto [x, y, z, w, kind] = description;
  if (kind > cudaChannelFormatKindNone) {
    failLoudly(cudaErrorNotSupported, "a texture's channels must be signed, unsigned or float");
  }
  const bool isInteger =
      kind == cudaChannelFormatKindSigned || kind == cudaChannelFormatKindUnsigned;
  require((isInteger || kind == cudaChannelFormatKindFloat) &&
              (x == 32 || x == 16 || (x == 8 && isInteger)) && (y == 0 || y == x) &&
              (z == 0 || z == y) && w == z,
          cudaErrorInvalidChannelDescriptor);
}

ChannelKind TexelFormat::kind(cudaTextureReadMode mode) const {
  const bool isSigned = description_.f == cudaChannelFormatKindSigned;
  const bool normalizes = mode == cudaReadModeNormalizedFloat;
  const bool isReal = description_.f == cudaChannelFormatKindFloat;
  require(!normalizes || (!isReal && channelBits() < 32), cudaErrorInvalidNormSetting);
  if (isReal) return channelBits() == 16 ? ChannelKind::Half : ChannelKind::Float;
  if (normalizes) return isSigned ? ChannelKind::SignedNormalized : ChannelKind::UnsignedNormalized;
  return isSigned ? ChannelKind::Signed : ChannelKind::Unsigned;
}

uint32_t TexelFormat::encode(float value, cudaTextureReadMode mode) const {
  switch (kind(mode)) {
    case ChannelKind::Half:
      return truncateToHalf(value);
    case ChannelKind::UnsignedNormalized:
      return quantize(value, 0, channelBits());
    case ChannelKind::SignedNormalized:
      return quantize(value, -1, channelBits() - 1);
    default:  // Integers too take the float's bits.
      return std::bit_cast<uint32_t>(value);
  }
}

uint32_t srgbAsHalf(uint32_t byte) {
  const double encoded = byte / 255.0;
  const double linear =
      encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
  constexpr uint32_t lastDigit = 1 << 3;
  return (truncateToHalf(static_cast<float>(linear)) + lastDigit / 2) / lastDigit * lastDigit;
}

uint32_t toSrgb(float linear) {
  return quantize(
      linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F, 0, 8);
}

}  // namespace smelt::runtime
