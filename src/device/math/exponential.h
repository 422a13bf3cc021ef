// The exponential with extra precision, on which other functions build.
#pragma once

#include "generated/constants.h"
#include "generated/elementary.h"

namespace smelt {

/// Beyond this, e^x overflows or vanishes even after any factor that its users apply.
template <class T>
constexpr T expLimit = isFloat<T> ? 120 : 800;

/// e^x as (1 + value) * 2^exponent. `x.hi` may be anything; beyond the limit it is clamped.
template <class T>
INLINE Scaled<Pair<T>> expFraction(Pair<T> x) {
  if (abs(x.hi) > expLimit<T>) x = {copysign(expLimit<T>, x.hi)};
  auto [octaves, exponent] = nearestWhole(x.hi, log2OfE<T>().hi);
  T coarse = fma(octaves, -logOf2<T>().hi, x.hi), fine = mad(octaves, -logOf2<T>().lo, x.lo);
  auto [r, error] = orderedSum(coarse, fine);
  return {{r, mad(r * r, expTail(r), mad(error, r, error))}, exponent};
}

template <class T>
INLINE Scaled<Pair<T>> expScaled(Pair<T> x) {
  auto [fraction, exponent] = expFraction(x);
  Pair<T> sum = orderedSum(T(1), fraction.hi);
  return {orderedSum(sum.hi, sum.lo + fraction.lo), exponent};
}

/// Close enough to correct rounding that a representable result is exact.
template <class T>
INLINE T exp(Pair<T> x) {
  auto [value, exponent] = expScaled(x);
  return scale(value.hi, exponent);
}

/// The quick form, within 1 ulp. `x` must be within the limit, or NaN.
template <class T>
INLINE Scaled<T> expScaled(T x) {
  auto [octaves, exponent] = nearestWhole(x, log2OfE<T>().hi);
  T r = mad(octaves, -logOf2<T>().lo, fma(octaves, -logOf2<T>().hi, x));
  return {horner(r, T(1), T(1), expTail(r)), exponent};
}

/// For arguments whose result is normal.
template <class T>
INLINE T expOfModerate(T x) {
  auto [value, exponent] = expScaled(x);
  return value * powerOfTwo<T>(exponent);
}

}  // namespace smelt
