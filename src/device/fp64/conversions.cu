// Binary64 to and from whole numbers, integers and floats, for devices that have no double.
#include "encoding.h"

namespace smelt {
namespace {

constexpr uint64_t one = uint64_t(bias<double>) << fractionBits<double>;
constexpr uint64_t half = one - Binary64::leadingBit;

/// A magnitude below one becomes one from `threshold` on. Any other gets `increment(mask)` added,
/// where `mask` covers its bits after the point, which are then dropped.
template <class Increment>
INLINE uint64_t toWhole(Binary64 x, uint64_t threshold, Increment increment) {
  const int exponent = x.field() - bias<double>;
  if (exponent < 0) return x.sign() | (x.magnitude() >= threshold ? one : 0);
  if (exponent >= fractionBits<double>) return x.bits;
  const uint64_t mask = fractionMask<double> >> exponent;
  return (x.bits + increment(mask)) & ~mask;
}

INLINE uint64_t toWhole(Binary64 x, Mode mode) {
  const bool away = roundsAway(mode, x.isNegative());
  return toWhole(x, away ? 1 : one, [=](uint64_t mask) { return away ? mask : 0; });
}

/// The whole part of |x|, or `limit` if that is less; and 0 for a NaN.
template <class Word>
INLINE Word magnitudeUpTo(Binary64 x, Word limit) {
  constexpr int top = 8 * sizeof(Word) - 1;
  const int exponent = x.field() - bias<double>;
  if (exponent < 0 || x.isNan()) return 0;
  if (exponent > top) return limit;
  const Word leading = x.normalDigits().value << (63 - fractionBits<double>) >> (63 - top);
  return atMost(Word(leading >> (top - exponent)), limit);
}

template <class Word>
INLINE Word toSigned(Binary64 x) {
  const Word magnitude = magnitudeUpTo(x, Word(~Word(0) / 2 + x.isNegative()));
  return x.isNegative() ? -magnitude : magnitude;
}

template <class Word>
INLINE Word toUnsigned(Binary64 x) {
  return x.isNegative() ? 0 : magnitudeUpTo(x, ~Word(0));
}

/// digits * 2^exponent, which must be zero or normal.
INLINE uint64_t encodeExactly(bool isNegative, uint32_t digits, int exponent) {
  const int zeros = __builtin_clzg(digits | 1);
  const uint64_t below = exponent + 31 - zeros + bias<double> - 1;
  const uint64_t magnitude =
      (below << fractionBits<double>)+(uint64_t(digits << zeros) << (fractionBits<double> - 31));
  return (isNegative ? signMask<double> : 0) | (digits == 0 ? 0 : magnitude);
}

INLINE uint64_t widen(Binary32 x) {
  const auto [digits, exponent] = x.digits();
  const uint64_t bits = encodeExactly(x.isNegative(), digits, exponent);
  return x.isFinite() ? bits : bits | Binary64::infinite | (x.isNan() ? Binary64::quietBit : 0);
}

}  // namespace

EXPORT uint64_t __smelt_f64_floor(uint64_t x) { return toWhole({x}, Mode::rd); }
EXPORT uint64_t __smelt_f64_ceil(uint64_t x) { return toWhole({x}, Mode::ru); }
EXPORT uint64_t __smelt_f64_trunc(uint64_t x) { return toWhole({x}, Mode::rz); }
EXPORT uint64_t __smelt_f64_round(uint64_t x) {
  return toWhole({x}, half, [](uint64_t mask) { return mask / 2 + 1; });
}
/// From 1 to 2, the lowest bit of the exponent stands in for that of the whole part: both are set.
EXPORT uint64_t __smelt_f64_rint(uint64_t x) {
  return toWhole({x}, half + 1, [=](uint64_t mask) { return mask / 2 + ((x & (mask + 1)) != 0); });
}

EXPORT uint32_t __smelt_f64_to_i32(uint64_t x) { return toSigned<uint32_t>({x}); }
EXPORT uint32_t __smelt_f64_to_u32(uint64_t x) { return toUnsigned<uint32_t>({x}); }
EXPORT uint64_t __smelt_f64_to_i64(uint64_t x) { return toSigned<uint64_t>({x}); }
EXPORT uint64_t __smelt_f64_to_u64(uint64_t x) { return toUnsigned<uint64_t>({x}); }
EXPORT_OUTLINED uint32_t __smelt_f64_to_f32(uint64_t x) { return roundToFloat({x}); }

EXPORT uint64_t __smelt_f64_from_i32(int32_t x) {
  return encodeExactly(x < 0, x < 0 ? -uint32_t(x) : x, 0);
}
EXPORT uint64_t __smelt_f64_from_u32(uint32_t x) { return encodeExactly(false, x, 0); }
EXPORT_OUTLINED uint64_t __smelt_f64_from_i64(int64_t x) { return roundInteger<double>(x); }
EXPORT_OUTLINED uint64_t __smelt_f64_from_u64(uint64_t x) { return roundInteger<double>(x); }
EXPORT_OUTLINED uint64_t __smelt_f64_from_f32(uint32_t x) { return widen({x}); }

/// The class's bit in LLVM's `is.fpclass`: two for NaN, then eight from -infinity to +infinity.
EXPORT uint32_t __smelt_f64_class(uint64_t bits) {
  const Binary64 x = {bits};
  if (x.isNan()) return x.quieted() == bits ? 2 : 1;
  const int size = !x.isZero() + (x.field() != 0) + !x.isFinite();
  return x.isNegative() ? 32 >> size : 64 << size;
}

}  // namespace smelt
