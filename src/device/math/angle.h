// Reduces an angle to a count of quarter turns and a rest of at most an eighth of a turn.
#pragma once

#include "generated/constants.h"

namespace smelt {

template <class T>
struct Angle {
  unsigned quadrant;
  Pair<T> rest;
};

/// Up to here, three terms of pi/2 leave enough bits of the smallest rest.
template <class T>
constexpr T moderateAngle = isFloat<T> ? 0x1p16 : 0x1p31;

/// Callers that need only `rest.hi` do not pay for `rest.lo`.
template <class T>
INLINE Angle<T> reduceModerate(T x) {
  auto [turns, quadrant] = nearestWhole(x, twoOverPi<T>().hi);
  T coarse = fma(turns, -halfPi<T>().hi, x);
  T hi = fma(turns, -halfPiRemainder<T>().hi, fma(turns, -halfPi<T>().lo, coarse));
  Pair<T> middle = exactProduct(turns, -halfPi<T>().lo), sum = exactSum(coarse, middle.hi);
  T lo = mad(turns, -halfPiRemainder<T>().hi, (sum.hi - hi) + sum.lo + middle.lo);
  return {unsigned(quadrant), {hi, lo}};
}

/// The 64 bits of 2/pi that start `position` bits after the place of 2^63.
template <class T>
INLINE uint64_t twoOverPiWindow(unsigned position) {
  return __builtin_elementwise_fshl(twoOverPiWord<T>(position / 64),
                                    twoOverPiWord<T>(position / 64 + 1), uint64_t(position % 64));
}

/// Payne and Hanek's method: multiplies |x| by only those bits of 2/pi that matter modulo 4.
template <class T>
INLINE Angle<T> reduceLarge(T x) {
  auto [digits, exponent] = splitToInteger(x);
  unsigned position = 62 + exponent;
  Uint128 turns = (Uint128(digits * twoOverPiWindow<T>(position)) << 64) +
                  Uint128(digits) * twoOverPiWindow<T>(position + 64) +
                  (Uint128(digits) * twoOverPiWindow<T>(position + 128) >> 64);

  // The top two bits count quarter turns. The rest, read as signed, is the distance to the nearest.
  Uint128 fraction = turns << 2;
  bool negative = fraction >> 127;
  if (negative) fraction = -fraction;
  int shift = __builtin_clzg(fraction | 1);
  uint64_t top = fraction << shift >> 64, low = top & ~uint64_t(0) >> (fractionBits<T> + 1);
  Pair<T> rest = Pair<T>{T(top - low), T(low)} * halfPi<T>() * powerOfTwo<T>(-64 - shift);
  Angle<T> angle{unsigned(turns >> 126) + negative, normalized(negative ? -rest : rest)};
  return x < 0 ? Angle<T>{-angle.quadrant, -angle.rest} : angle;
}

}  // namespace smelt
