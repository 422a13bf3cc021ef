// Doubles as pairs of floats, for --fp64=fast. A pair's `hi` is its value rounded to float, so it
// alone carries the sign of a zero, an infinity or a NaN.
#pragma once

#include "device/math/pair.h"

namespace smelt {

using FloatPair = Pair<float>;

/// A pair as the compiler passes it.
using PairVector = float __attribute__((ext_vector_type(2)));

INLINE FloatPair pairOf(PairVector x) { return {x.x, x.y}; }
INLINE PairVector vectorOf(FloatPair x) { return {x.hi, x.lo}; }

/// Normalizes the result of a float operation and its correction, which is meaningless where an
/// operand or the result is not finite.
INLINE FloatPair settled(float first, float correction) {
  const bool counts = abs(correction) > 0 && isFinite(correction);
  const FloatPair sum = orderedSum(first, counts ? correction : -0.0F);
  return {sum.hi, isFinite(sum.hi) ? sum.lo : 0};
}

INLINE FloatPair settled(FloatPair x) { return settled(x.hi, x.lo); }

INLINE FloatPair settledSum(FloatPair a, FloatPair b) {
  const FloatPair sum = exactSum(a.hi, b.hi);
  return settled(sum.hi, sum.lo + (a.lo + b.lo));
}

/// Unlike `/`, this takes any divisor, and finds a quotient that is a float exactly.
INLINE FloatPair settledQuotient(FloatPair a, FloatPair b) {
  const float first = a.hi / b.hi;
  return settled(first, mad(-first, b.lo, fma(-first, b.hi, a.hi) + a.lo) / b.hi);
}

INLINE FloatPair settledRoot(FloatPair x) {
  const float first = sqrt(x.hi);
  return settled(first, (fma(-first, first, x.hi) + x.lo) / (2 * first));
}

EXPORT PairVector __smelt_pair_from_f64(double x);
EXPORT double __smelt_pair_to_f64(PairVector x);

}  // namespace smelt
