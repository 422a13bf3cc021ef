// Rounds an exact integer result to a float or double, with integer operations alone.
#pragma once

#include "device/math/number.h"

namespace smelt {

INLINE int leadingZeros(uint64_t x) { return __builtin_clzg(x, 64); }

/// The nearest T to digits * 2^exponent, ties to even. If `digits` is inexact, it must have its
/// lowest bit set, and at least two bits more than T holds.
template <class T, class Wide>
INLINE T roundToNearest(bool isNegative, Wide digits, int exponent) {
  constexpr int width = 8 * sizeof(Wide);
  const int zeros = leadingZeros(digits | 1);
  const int biased = exponent + (width - 1 - zeros) + bias<T>;
  const int subnormalShift = biased < 1 ? 1 - biased : 0;
  // Two bits beyond the result: the half, and whether anything lies below it.
  const auto extended =
      Bits<T>(shiftKeepingSticky(digits << zeros, width - 3 - fractionBits<T> + subnormalShift));
  const Bits<T> rounded = (extended + 1 + (extended >> 2 & 1)) >> 2;
  // The leading bit, and any carry out of it, add to the exponent.
  Bits<T> bits = rounded + (Bits<T>(biased + subnormalShift - 1) << fractionBits<T>);
  if (biased > 2 * bias<T>) bits = toBits(infinity<T>);
  if (digits == 0) bits = 0;
  return fromBits<T>(isNegative ? bits | signMask<T> : bits);
}

}  // namespace smelt
