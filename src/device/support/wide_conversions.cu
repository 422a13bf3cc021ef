// Conversions between 128-bit integers and floating point. Those to integers saturate.
#include "rounding.h"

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

template <class T>
INLINE T fromSigned(__int128 x) {
  return roundToNearest<T>(x < 0, x < 0 ? -Uint128(x) : Uint128(x), 0);
}

}  // namespace

EXPORT __int128 __smelt_i128_from_f32(float x) { return toSigned(x); }
EXPORT __int128 __smelt_i128_from_f64(double x) { return toSigned(x); }
EXPORT Uint128 __smelt_u128_from_f32(float x) { return toUnsigned(x); }
EXPORT Uint128 __smelt_u128_from_f64(double x) { return toUnsigned(x); }
EXPORT float __smelt_i128_to_f32(__int128 x) { return fromSigned<float>(x); }
EXPORT double __smelt_i128_to_f64(__int128 x) { return fromSigned<double>(x); }
EXPORT float __smelt_u128_to_f32(Uint128 x) { return roundToNearest<float>(false, x, 0); }
EXPORT double __smelt_u128_to_f64(Uint128 x) { return roundToNearest<double>(false, x, 0); }

}  // namespace smelt
