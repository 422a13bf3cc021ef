// The weighted sum of one channel, in the integer arithmetic that NVIDIA's devices use.
#pragma once

#include "addressing.h"

namespace smelt::texture {

class Blend {
 public:
  INLINE Blend(Texture& texture, unsigned channel)
      : texture_(texture),
        channel_(channel),
        isSrgb_(isSrgb(texture, channel)),
        kind_(isSrgb_ ? ChannelKind::Half : read(texture.kind)),
        bits_(read(texture.channelBits)) {}

  INLINE void add(const Quad& quad) {
    unsigned stored[4];
    for (unsigned i = 0; i < 4; ++i) stored[i] = loadChannel(texture_, quad.taps[i], channel_);
    if (isSrgb_) {
      for (unsigned& value : stored) value = read(texture_.srgbAsHalf[value]);
    }
    if (isReal()) {
      addReals(stored, quad.weights);
    } else {
      int sum = 0;
      for (unsigned i = 0; i < 4; ++i) sum += widen(stored[i], kind_, bits_) * int(quad.weights[i]);
      sum_ += sum;
    }
  }

  /// The bits of a float. The result has the precision of a real texel, or else 16 bits.
  INLINE unsigned result() const {
    if (!isReal()) return toBits(normalize(roundInteger(), isSigned(kind_), 16));
    const unsigned real = roundReal();
    return isHalf() ? toBits(__smelt::_HalfFormat::__widen(real)) : real;
  }

 private:
  /// What a texel keeps below its last digit when it is aligned with the largest of its quad.
  static constexpr unsigned guardBits = 4;
  /// The same for a quad's sum, when it is aligned with other quads'.
  static constexpr unsigned sumGuardBits = 24;

  INLINE bool isHalf() const { return kind_ == ChannelKind::Half; }
  INLINE bool isReal() const { return isHalf() || kind_ == ChannelKind::Float; }
  INLINE unsigned fraction() const { return isHalf() ? 10 : fractionBits<float>; }
  INLINE unsigned signBit() const { return isHalf() ? 1U << 15 : signMask<float>; }
  INLINE unsigned infinite() const { return signBit() - (1U << fraction()); }
  INLINE unsigned exponentOf(unsigned magnitude) const {
    return atLeast(magnitude >> fraction(), 1U);
  }

  /// Subnormal floats count as zero, and subnormal halves do not.
  INLINE unsigned digitsOf(unsigned magnitude) const {
    const unsigned digits = magnitude - ((exponentOf(magnitude) - 1) << fraction());
    const unsigned least = isHalf() ? 0 : 1U << fractionBits<float>;
    return magnitude >= least ? digits << guardBits : 0;
  }

  INLINE void addReals(const unsigned (&stored)[4], const unsigned (&weights)[4]) {
    unsigned magnitudes[4];
    unsigned largest = 0;
    for (unsigned i = 0; i < 4; ++i) {
      magnitudes[i] = weights[i] != 0 ? stored[i] & (signBit() - 1) : 0;
      largest = atLeast(largest, magnitudes[i]);
    }
    const unsigned exponent = exponentOf(largest);
    int64_t sum = 0;
    for (unsigned i = 0; i < 4; ++i) {
      const bool isNegative = stored[i] & signBit();
      const unsigned shift = atMost(exponent - exponentOf(magnitudes[i]), 31U);
      const int weight = isNegative ? -int(weights[i]) : int(weights[i]);
      sum += int64_t(int(digitsOf(magnitudes[i]) >> shift)) * weight;
      // Adding 1 tells a zero from no texel.
      largestPositive_ = atLeast(largestPositive_, weight > 0 ? magnitudes[i] + 1 : 0);
      largestNegative_ = atLeast(largestNegative_, weight < 0 ? magnitudes[i] + 1 : 0);
    }
    const unsigned common = atLeast(exponent, exponent_);
    sum_ = (sum_ >> atMost(common - exponent_, 63U)) +
           (sum * (1 << sumGuardBits) >> atMost(common - exponent, 63U));
    exponent_ = common;
  }

  /// Ties go away from zero.
  INLINE unsigned roundReal() const {
    const uint64_t magnitude = sum_ < 0 ? -sum_ : sum_;
    const int zeros = __builtin_clzll(magnitude | 1);
    const int units = int(fraction() + guardBits + image::textureFractionBits + sumGuardBits);
    const int exponent = int(exponent_) + 63 - zeros - units;
    const unsigned shift = 30 - fraction() + atLeast(1 - exponent, 0);
    const unsigned top = unsigned(magnitude << zeros >> 32);
    const unsigned rounded =
        ((atLeast(exponent, 1) - 1) << fraction()) + ((top >> shift % 32) + 1) / 2;
    const bool vanishes = magnitude == 0 || shift > 31 || (exponent < 1 && !isHalf());

    const unsigned largest = atLeast(largestPositive_, largestNegative_) - 1;
    if (largest > infinite() || atMost(largestPositive_, largestNegative_) > infinite())
      return signBit() - 1;
    if (largest == infinite()) return infinite() | (largestNegative_ > infinite() ? signBit() : 0);
    return (vanishes ? 0 : rounded) | (sum_ < 0 || largestPositive_ == 0 ? signBit() : 0);
  }

  INLINE int roundInteger() const {
    const int sum = int(sum_);
    const int half = wholeWeight / 2;
    if (bits_ == 16) return (sum + half) >> image::textureFractionBits;
    // Bytes are stretched to 16 bits as well: by 65535 / 255, or by nearly 32767 / 127.
    if (!isSigned(kind_)) return (sum * 257 + half) >> image::textureFractionBits;
    return sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
  }

  Texture& texture_;
  const unsigned channel_;
  const bool isSrgb_;
  const ChannelKind kind_;
  const unsigned bits_;
  int64_t sum_ = 0;
  unsigned exponent_ = 1;
  unsigned largestPositive_ = 0;
  unsigned largestNegative_ = 0;
};

}  // namespace smelt::texture
