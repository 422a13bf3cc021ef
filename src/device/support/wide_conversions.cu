// Conversions between 128-bit integers and floating point. Those to integers saturate.
#include "device/fp64/encoding.h"

namespace smelt {
namespace {

template <class T>
INLINE Uint128 magnitudeUpTo(T x, Uint128 limit) {
  if (!(abs(x) >= 1)) return 0;
  const auto [digits, exponent] = splitToInteger(x);
  if (!isFinite(x) || exponent + fractionBits<T> >= 128) return limit;
  const Uint128 magnitude =
      exponent < 0 ? Uint128(digits >> -exponent) : Uint128(digits) << exponent;
  return magnitude < limit ? magnitude : limit;
}

template <class T>
INLINE __int128 toSigned(T x) {
  constexpr Uint128 half = Uint128(1) << 127;
  return x < 0 ? -magnitudeUpTo(x, half) : magnitudeUpTo(x, half - 1);
}

template <class T>
INLINE Uint128 toUnsigned(T x) {
  return x < 0 ? 0 : magnitudeUpTo(x, ~Uint128(0));
}

template <class T, class Integer>
INLINE T fromInteger(Integer x) {
  return fromBits<T>(roundInteger<T>(x));
}

}  // namespace

EXPORT __int128 __smelt_i128_from_f32(float x) { return toSigned(x); }
EXPORT __int128 __smelt_i128_from_f64(double x) { return toSigned(x); }
EXPORT Uint128 __smelt_u128_from_f32(float x) { return toUnsigned(x); }
EXPORT Uint128 __smelt_u128_from_f64(double x) { return toUnsigned(x); }
EXPORT float __smelt_i128_to_f32(__int128 x) { return fromInteger<float>(x); }
EXPORT double __smelt_i128_to_f64(__int128 x) { return fromInteger<double>(x); }
EXPORT float __smelt_u128_to_f32(Uint128 x) { return fromInteger<float>(x); }
EXPORT double __smelt_u128_to_f64(Uint128 x) { return fromInteger<double>(x); }

}  // namespace smelt
