// Reading a descriptor, and reading and converting single texels.
#pragma once

#include <smelt/device/texture_library.h>
#include <smelt/half/format.h>

#include "device/math/number.h"
#include "image/texture_abi.h"

#define GLOBAL __attribute__((address_space(1)))

namespace smelt::texture {

using image::AddressMode;
using image::ChannelKind;
using Texture = const image::TextureDescriptor;
using Texel = ::__smelt_texel;

inline constexpr unsigned maxChannels = 4;
inline constexpr unsigned wholeWeight = 1U << image::textureFractionBits;

template <class T>
INLINE GLOBAL T* at(uint64_t address) {
  return reinterpret_cast<GLOBAL T*>(address);
}

INLINE Texture& textureAt(uint64_t object) { return *(Texture*)at<Texture>(object); }

/// A descriptor's field. No store can change it, so it is read once for all fetches and loops.
template <class T>
INLINE T read(const T& field) {
  if constexpr (sizeof(T) == sizeof(uint64_t))
    return __nvvm_ldg_ull(reinterpret_cast<const unsigned long long*>(&field));
  else
    return T(__nvvm_ldg_ui(reinterpret_cast<const unsigned*>(&field)));
}

/// It is an offset from one pointer, which a device that translates addresses looks up only once.
INLINE GLOBAL char* addressOf(const image::TextureLevel& level, unsigned byte, unsigned y,
                              unsigned z) {
  const uint64_t row = uint64_t(z * read(level.size[1]) + y) * read(level.rowBytes);
  return at<char>(read(level.texels)) + (row + byte);
}

INLINE unsigned byteOf(Texture& texture, unsigned x) { return x << read(texture.texelShift) % 32; }

/// One texel of a fetch.
struct Tap {
  GLOBAL char* address;  ///< Valid even for the border.
  bool isBorder;
};

/// The bits of a channel as they are stored, or 0 if the texture has no such channel. Every format
/// is read by whole words, which takes no branch.
INLINE unsigned loadChannel(Texture& texture, Tap tap, unsigned channel) {
  const unsigned bits = read(texture.channelBits);
  const bool exists = channel == 0 || channel < read(texture.channels);
  GLOBAL char* address = tap.address + (exists ? channel * bits / 8 : 0);
  const unsigned skipped = unsigned(reinterpret_cast<uint64_t>(address)) % 4;
  const unsigned word = *reinterpret_cast<GLOBAL unsigned*>(address - skipped) >> skipped * 8;
  const unsigned border = read(texture.border[channel]);
  const unsigned mask = exists ? ~0U >> (32 - bits) % 32 : 0;
  return (tap.isBorder ? border : word) & mask;
}

INLINE bool isSigned(ChannelKind kind) {
  return kind == ChannelKind::Signed || kind == ChannelKind::SignedNormalized;
}

INLINE int widen(unsigned stored, ChannelKind kind, unsigned bits) {
  const unsigned signBit = isSigned(kind) ? 1U << (bits - 1) % 32 : 0;
  return int((stored ^ signBit) - signBit);
}

/// What 1 / (2^bits - 1) has beyond 2^-bits.
template <unsigned bits>
constexpr float excess = float(1.0 / ((1U << bits) - 1) - 1.0 / (1U << bits));

/// An integer divided by the largest of its type. The sum rounds as the quotient would, for every
/// value of 8 or 16 bits.
INLINE float normalize(int value, bool hasSignBit, unsigned bits) {
  const float small =
      bits == 8 ? (hasSignBit ? excess<7> : excess<8>) : (hasSignBit ? excess<15> : excess<16>);
  const float large = powerOfTwo<float>(int(hasSignBit) - int(bits));
  return atLeast(float(value) * large + float(value) * small, -1.0F);
}

INLINE unsigned toResult(unsigned stored, ChannelKind kind, unsigned bits, bool wantsFloat) {
  const int value = widen(stored, kind, bits);
  if (!wantsFloat) return value;
  if (kind == ChannelKind::Half) return toBits(__smelt::_HalfFormat::__widen(stored));
  if (kind != ChannelKind::UnsignedNormalized && kind != ChannelKind::SignedNormalized)
    return value;
  return toBits(normalize(value, isSigned(kind), bits));
}

INLINE bool isSrgb(Texture& texture, unsigned channel) {
  return channel < maxChannels - 1 && channel < read(texture.srgbChannels);
}

INLINE unsigned readChannel(Texture& texture, Tap tap, unsigned channel, bool wantsFloat) {
  unsigned stored = loadChannel(texture, tap, channel);
  ChannelKind kind = read(texture.kind);
  if (wantsFloat && isSrgb(texture, channel)) {
    stored = read(texture.srgbAsHalf[stored]);
    kind = ChannelKind::Half;
  }
  return toResult(stored, kind, read(texture.channelBits), wantsFloat);
}

template <unsigned count>
INLINE void copyWords(Texel& texel, Texture& texture, Tap tap) {
  using Words = unsigned __attribute__((ext_vector_type(count)));
  const Words words = *reinterpret_cast<GLOBAL Words*>(tap.address);
  for (unsigned i = 0; i < count; ++i) {
    const unsigned border = read(texture.border[i]);
    texel.__words[i] = tap.isBorder ? border : words[i];
  }
}

INLINE void readTexel(Texel& texel, Texture& texture, Tap tap) {
  const unsigned count = texel.__count;
  // Most often the texel is just what the caller asks for.
  const bool hasAll = count == 1 || read(texture.channels) >= count;
  if (read(texture.channelBits) == 32 && hasAll) {
    if (count == 1) copyWords<1>(texel, texture, tap);
    if (count == 2) copyWords<2>(texel, texture, tap);
    if (count == 4) copyWords<4>(texel, texture, tap);
    return;
  }
#pragma unroll
  for (unsigned i = 0; i < maxChannels; ++i) {
    if (i < count) texel.__words[i] = readChannel(texture, tap, i, texel.__isFloat);
  }
}

}  // namespace smelt::texture
