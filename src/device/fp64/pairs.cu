// The arithmetic of --fp64=fast, and the way in and out of both it and --fp64=float.
#include "pairs.h"

#include "encoding.h"

namespace smelt {
namespace {

constexpr int droppedBits = fractionBits<double> - fractionBits<float>;
constexpr int biasGap = bias<double> - bias<float>;

/// The power of two at or below a normal |x|.
INLINE float octaveOf(float x) { return fromBits<float>(toBits(x) & Binary32::infinite); }

/// What is too large stays finite, so that DBL_MAX still works as a bound. What is too small is 0.
INLINE FloatPair narrow(Binary64 x) {
  constexpr uint64_t half = uint64_t(1) << (droppedBits - 1);
  const uint64_t rounded = (x.magnitude() + half - 1 + (x.bits >> droppedBits & 1)) >> droppedBits;
  const uint32_t sign = x.sign() >> 32;
  const uint32_t high = x.magnitude() >> 32;
  constexpr uint32_t least = (biasGap + 1) << 20, limit = (biasGap + Binary32::specialField) << 20;
  const uint32_t hi = uint32_t(rounded) - (uint32_t(biasGap) << fractionBits<float>);
  if (high - least >= limit - least || hi == Binary32::infinite) [[unlikely]] {
    const uint32_t beyond =
        Binary32::infinite - x.isFinite() + (x.isNan() ? Binary32::quietBit : 0);
    return {fromBits<float>(sign | (high < least ? 0 : beyond))};
  }
  const int rest = int(uint32_t(x.bits) - (uint32_t(rounded) << droppedBits));
  const float octave = fromBits<float>(sign | uint32_t(x.field() - biasGap) << fractionBits<float>);
  return {fromBits<float>(sign | hi), float(rest) * 0x1p-52F * octave};
}

/// `x.lo` without the digits that a double could not hold beside `x.hi`.
INLINE float storableLow(FloatPair x) {
  const float shift = copysign(octaveOf(x.hi) * powerOfTwo<float>(-droppedBits), x.lo);
  return abs(x.lo) < abs(shift) && isFinite(shift) ? (x.lo + shift) - shift : x.lo;
}

INLINE double widen(FloatPair x) {
  const Binary32 hi = encodingOf(x.hi);
  if (!hi.isNormal()) [[unlikely]]
    return x.hi;
  const uint64_t bits = uint64_t(hi.sign()) << 32 | ((uint64_t(hi.magnitude()) << droppedBits) +
                                                     (uint64_t(biasGap) << fractionBits<double>));
  const float inverse = fromBits<float>((~hi.bits & Binary32::infinite) | hi.sign());
  const int steps = int(storableLow(x) * inverse * 0x1p51F);
  // Just below a power of two, doubles lie twice as close.
  const bool areFiner = steps < 0 && (hi.bits & fractionMask<float>) == 0;
  return fromBits<double>(bits + (areFiner ? 2 * steps : steps));
}

}  // namespace

EXPORT float __smelt_float_from_f64(double x) { return narrow(encodingOf(x)).hi; }
EXPORT PairVector __smelt_pair_from_f64(double x) { return vectorOf(narrow(encodingOf(x))); }
EXPORT double __smelt_pair_to_f64(PairVector x) { return widen(pairOf(x)); }

EXPORT PairVector __smelt_pair_from_integer(int64_t x) {
  return vectorOf(orderedSum(float(int(x >> 16)) * 0x1p16F, float(uint16_t(x))));
}

/// A number that compares with 0 as `a` does with `b`. A value equals itself after a trip through
/// memory.
EXPORT float __smelt_pair_compare(PairVector a, PairVector b) {
  return (a.x == b.x ? 0 : a.x - b.x) + (storableLow(pairOf(a)) - storableLow(pairOf(b)));
}

EXPORT PairVector __smelt_pair_fadd(PairVector a, PairVector b) {
  return vectorOf(settledSum(pairOf(a), pairOf(b)));
}
EXPORT PairVector __smelt_pair_fsub(PairVector a, PairVector b) { return __smelt_pair_fadd(a, -b); }
EXPORT PairVector __smelt_pair_fmul(PairVector a, PairVector b) {
  return vectorOf(settled(pairOf(a) * pairOf(b)));
}
EXPORT PairVector __smelt_pair_fma(PairVector a, PairVector b, PairVector c) {
  return vectorOf(settledSum(pairOf(a) * pairOf(b), pairOf(c)));
}
EXPORT PairVector __smelt_pair_fdiv(PairVector a, PairVector b) {
  return vectorOf(settledQuotient(pairOf(a), pairOf(b)));
}
EXPORT PairVector __smelt_pair_sqrt(PairVector x) { return vectorOf(settledRoot(pairOf(x))); }

}  // namespace smelt
