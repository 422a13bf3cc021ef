// A float or a double as its bits, taken apart and rounded with integer operations alone. These
// work where the device has no double, and where it flushes subnormals.
#pragma once

#include "device/math/number.h"

namespace smelt {

/// Named by CUDA's suffixes: to nearest, towards zero, up and down.
enum class Mode { rn, rz, ru, rd };

/// `||` and `?:` with every operand computed, since a branch costs a GPU more than these do.
template <class... Tests>
INLINE bool any(Tests... tests) {
  return (int(tests) | ...);
}
template <class V>
INLINE V either(bool condition, V yes, V no) {
  return condition ? yes : no;
}

INLINE bool roundsAway(Mode mode, bool isNegative) {
  return mode == (isNegative ? Mode::rd : Mode::ru);
}

template <class T>
struct Encoding {
  using Word = Bits<T>;
  static constexpr int width = 8 * sizeof(T), specialField = 2 * bias<T> + 1;
  static constexpr Word leadingBit = fractionMask<T> + 1, quietBit = leadingBit / 2;
  static constexpr Word infinite = specialField * leadingBit;
  /// The result of an invalid operation. NVIDIA's has the sign in double, and not in float.
  static constexpr Word invalid = infinite | quietBit | (isFloat<T> ? 0 : signMask<T>);

  Word bits;

  INLINE Word sign() const { return bits & signMask<T>; }
  INLINE Word magnitude() const { return bits & ~signMask<T>; }
  INLINE int field() const { return int(magnitude() >> fractionBits<T>); }
  INLINE bool isNegative() const { return sign() != 0; }
  INLINE bool isZero() const { return magnitude() == 0; }
  INLINE bool isNormal() const { return unsigned(field() - 1) < specialField - 1; }
  INLINE bool isFinite() const { return field() != specialField; }
  INLINE bool isNan() const { return magnitude() > infinite; }
  INLINE Word quieted() const { return bits | quietBit; }

  /// A finite magnitude as an integer below 2 * leadingBit, scaled.
  INLINE Scaled<Word> digits() const {
    const int biased = atLeast(field(), 1);
    return {magnitude() - Word(biased - 1) * leadingBit, biased - bias<T> - fractionBits<T>};
  }

  /// The same, for a number that is known to be normal.
  INLINE Scaled<Word> normalDigits() const {
    return {(bits & fractionMask<T>) | leadingBit, field() - bias<T> - fractionBits<T>};
  }

  /// The same with `leadingBit` set, unless the number is zero.
  INLINE Scaled<Word> normalizedDigits() const {
    const auto [value, exponent] = digits();
    const int shift = __builtin_clzg(value | 1) - (width - 1 - fractionBits<T>);
    return {value << shift, exponent - shift};
  }
};

using Binary32 = Encoding<float>;
using Binary64 = Encoding<double>;

template <class T>
INLINE Encoding<T> encodingOf(T x) {
  return {toBits(x)};
}

/// The first operand that is a NaN, or a new one.
template <class T, class... Rest>
INLINE Bits<T> nanFrom(Encoding<T> first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first.isNan() ? first.quieted() : Encoding<T>::invalid;
  else
    return either(first.isNan(), first.quieted(), nanFrom(rest...));
}

INLINE Uint128 joinHalves(uint64_t high, uint64_t low) { return Uint128(high) << 64 | low; }

/// Shifts right by any amount, and sets the lowest bit if any set bit is lost.
template <class Word>
INLINE Word shiftKeepingSticky(Word x, int shift) {
  shift = atMost(shift, int(8 * sizeof(Word) - 1));
  return x >> shift | Word(x >> shift << shift != x);
}

INLINE Uint128 shiftKeepingSticky(Uint128 x, int shift) {
  const bool isFar = shift >= 64;
  const uint64_t high = isFar ? 0 : x >> 64, low = isFar ? x >> 64 : x, lost = isFar ? x : 0;
  shift = atMost(shift, 127) & 63;
  const uint64_t sticky = (lost | low << 1 << (63 - shift)) != 0;
  return joinHalves(high >> shift, high << 1 << (63 - shift) | low >> shift | sticky);
}

/// Rounds digits * 2^exponent, where the top bit of `digits` is clear and the next is set. If they
/// are inexact, a bit below the result's half must be set.
template <class T>
INLINE Bits<T> roundAligned(bool isNegative, Bits<T> digits, int exponent, Mode mode = Mode::rn) {
  using Word = Bits<T>;
  constexpr int top = Encoding<T>::width - 2, extra = top - fractionBits<T>;
  constexpr Word extraMask = (Word(1) << extra) - 1;
  // One less than the field: the leading bit, and any carry out of it, add to that.
  int below = exponent + top + bias<T> - 1;
  if (unsigned(below) >= 2 * bias<T>) [[unlikely]] {
    digits = either(below < 0, shiftKeepingSticky(digits, __builtin_abs(below)), ~signMask<T>);
    below = below < 0 ? 0 : 2 * bias<T> - 1;
  }
  const Word directed = roundsAway(mode, isNegative) ? extraMask : 0;
  const Word increment = mode == Mode::rn ? extraMask / 2 + (digits >> extra & 1) : directed;
  const Word signAndField = (isNegative ? signMask<T> : 0) | Word(below) << fractionBits<T>;
  return signAndField + ((digits + increment) >> extra);
}

/// Rounds digits * 2^exponent. If `digits` is inexact, it must have its lowest bit set, and at
/// least two bits more than T holds.
template <class T>
INLINE Bits<T> roundDigits(bool isNegative, uint64_t digits, int exponent, Mode mode = Mode::rn) {
  if (digits == 0) return isNegative ? signMask<T> : 0;
  constexpr int excess = 65 - Encoding<T>::width;
  const int zeros = __builtin_clzg(digits);
  return roundAligned<T>(isNegative, shiftKeepingSticky(digits << zeros, excess),
                         exponent - zeros + excess, mode);
}

template <class T>
INLINE Bits<T> roundDigits(bool isNegative, Uint128 digits, int exponent, Mode mode = Mode::rn) {
  const uint64_t high = digits >> 64, low = digits;
  uint64_t leading = high | uint64_t(low != 0);
  int dropped = 64;
  if (high >> (fractionBits<T> + 2) == 0) [[unlikely]] {
    dropped -= __builtin_clzg(high, 64);
    leading = high << 1 << (63 - dropped) | shiftKeepingSticky(low, dropped);
  }
  return roundDigits<T>(isNegative, leading, exponent + dropped, mode);
}

template <class T, class Integer>
INLINE Bits<T> roundInteger(Integer x, Mode mode = Mode::rn) {
  if constexpr (sizeof(Integer) > sizeof(uint64_t))
    return roundDigits<T>(x < 0, x < 0 ? -Uint128(x) : Uint128(x), 0, mode);
  else
    return roundDigits<T>(x < 0, x < 0 ? -uint64_t(x) : uint64_t(x), 0, mode);
}

INLINE uint32_t roundToFloat(Binary64 x, Mode mode = Mode::rn) {
  constexpr int dropped = fractionBits<double> - fractionBits<float>;
  const uint32_t sign = x.sign() >> 32;
  if (!x.isFinite()) [[unlikely]] {
    const uint32_t payload = uint32_t(x.quieted() >> dropped) & fractionMask<float>;
    return sign | Binary32::infinite | (x.isNan() ? payload : 0);
  }
  // A subnormal is so small that a leading bit, which it lacks, changes nothing.
  const auto [digits, exponent] = x.normalDigits();
  constexpr int excess = fractionBits<double> - (Binary32::width - 2);
  return x.isZero() ? sign
                    : roundAligned<float>(x.isNegative(), shiftKeepingSticky(digits, excess),
                                          exponent + excess, mode);
}

}  // namespace smelt
