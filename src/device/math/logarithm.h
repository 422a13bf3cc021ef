// The logarithm with extra precision, on which other functions build.
#pragma once

#include "generated/constants.h"
#include "generated/elementary.h"

namespace smelt {

/// The logarithm of zero, infinity, NaN or a negative number.
template <class T>
INLINE T logOfSpecial(T x) {
  return isZero(x) ? -infinity<T> : hasSign(x) ? notANumber<T> : x;
}

/// Splits |x| as (1 + value) * 2^exponent, with 1 + value between the square roots of 1/2 and 2.
template <class T>
INLINE Scaled<T> splitAroundOne(T x) {
  auto [value, exponent] = split(x, rootOfHalf<T>().hi);
  return {value - 1, exponent};
}

/// log |x| for a finite, non-zero x, with about eleven bits more than T holds.
template <class T>
INLINE Pair<T> logPair(T x) {
  auto [f, exponent] = splitAroundOne(x);
  // log(1 + f) = 2 atanh(s / 2) = s + s^3 / 12 + s^5 / 80 + ..., with s = 2f / (2 + f).
  Pair<T> s = Pair<T>{2 * f} / orderedSum(T(2), f);
  Pair<T> square = s * s;
  T rounded = square.rounded();
  Pair<T> factor = orderedSum(twelfth<T>().hi, mad(rounded, logPairTail(rounded), twelfth<T>().lo));
  Pair<T> tail = square * s * factor;
  Pair<T> octaves = logOf2<T>() * T(exponent);
  Pair<T> first = orderedSum(octaves.hi, s.hi), second = orderedSum(first.hi, tail.hi);
  return orderedSum(second.hi, second.lo + first.lo + (octaves.lo + s.lo + tail.lo));
}

template <class T>
INLINE Pair<T> logPair(Pair<T> x) {
  return logPair(x.hi) + (x.lo == 0 ? 0 : x.lo / x.hi);
}

}  // namespace smelt
