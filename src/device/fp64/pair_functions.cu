// The commonest functions for --fp64=fast, as power series in pairs of floats.
#include "device/math/exponential.h"
#include "device/math/logarithm.h"
#include "pairs.h"

namespace smelt {
namespace {

constexpr double inverseFactorial(int n) { return n == 0 ? 1 : inverseFactorial(n - 1) / n; }

/// The sum of coefficient(n) * x^(n - first) for n from `first` to `last`. The terms from
/// `firstSmall` on need only float's precision.
template <int firstSmall, int last, int first = 0, class Coefficient>
INLINE FloatPair series(FloatPair x, Coefficient coefficient) {
  constexpr double exact = coefficient(first);
  constexpr float hi = exact, lo = exact - hi;
  if constexpr (first == last) {
    return {hi};
  } else {
    const FloatPair rest = series<firstSmall, last, first + 1>(x, coefficient);
    if constexpr (first >= firstSmall) return {mad(rest.hi, x.hi, hi)};
    const FloatPair product = rest * x, sum = orderedSum(hi, product.hi);
    return {sum.hi, sum.lo + (product.lo + lo)};
  }
}

/// x - count * (unit + beyond), for a whole `count` that leaves little.
INLINE FloatPair reduced(FloatPair x, float count, FloatPair unit, float beyond) {
  const FloatPair coarse = exactProduct(count, unit.hi), fine = exactProduct(count, unit.lo);
  const FloatPair sum = exactSum(x.hi - coarse.hi, -coarse.lo) + exactSum(x.lo, -fine.hi);
  return sum + mad(-count, beyond, -fine.lo);
}

INLINE FloatPair exponential(FloatPair x) {
  if (abs(x.hi) > expLimit<float>) x = {copysign(expLimit<float>, x.hi)};
  constexpr double exactLog = 0.6931471805599453;
  constexpr float logHi = exactLog, logLo = exactLog - logHi, beyond = exactLog - logHi - logLo;
  const auto [octaves, exponent] = nearestWhole(x.hi, log2OfE<float>().hi);
  const FloatPair value = normalized(series<7, 12>(reduced(x, octaves, {logHi, logLo}, beyond),
                                                   [](int n) { return inverseFactorial(n); }));
  return settled(scale(value.hi, exponent), scale(value.lo, exponent));
}

/// log m = 2 atanh((m - 1) / (m + 1))
INLINE FloatPair logarithm(FloatPair x) {
  if (!isFinitePositive(x.hi)) return {logOfSpecial(x.hi)};
  const auto [fraction, exponent] = splitAroundOne(x.hi);
  const FloatPair excess = exactSum(fraction, scale(x.lo, -exponent));
  const FloatPair s = normalized(excess / (excess + 2.0F));
  const FloatPair sum = series<5, 9>(s * s, [](int n) { return 2.0 / (2 * n + 1); });
  return logOf2<float>() * float(exponent) + sum * s;
}

/// The sine of x plus so many quarter turns.
INLINE FloatPair sine(FloatPair x, int quarters) {
  const auto [turns, count] = nearestWhole(x.hi, twoOverPi<float>().hi);
  const FloatPair r = reduced(x, turns, halfPi<float>(), halfPiRemainder<float>().hi);
  const FloatPair square = -(r * r);
  quarters += count;
  const FloatPair value =
      quarters & 1 ? series<5, 8>(square, [](int n) { return inverseFactorial(2 * n); })
                   : series<5, 7>(square, [](int n) { return inverseFactorial(2 * n + 1); }) * r;
  return normalized(quarters & 2 ? -value : value);
}

/// A kept call returns one scalar.
INLINE uint64_t packed(PairVector x) { return __builtin_bit_cast(uint64_t, x); }
INLINE PairVector unpacked(uint64_t x) { return __builtin_bit_cast(PairVector, x); }

OUTLINED uint64_t outlinedExp(float hi, float lo) {
  return packed(vectorOf(exponential({hi, lo})));
}
OUTLINED uint64_t outlinedLog(float hi, float lo) { return packed(vectorOf(logarithm({hi, lo}))); }

OUTLINED uint64_t outlinedSine(float hi, float lo, int quarters) {
  if (abs(hi) < 0x1p20F) [[likely]]
    return packed(vectorOf(sine({hi, lo}, quarters)));
  const double x = __smelt_pair_to_f64(vectorOf({hi, lo}));
  return packed(__smelt_pair_from_f64(quarters == 0 ? __nv_sin(x) : __nv_cos(x)));
}

}  // namespace

EXPORT PairVector __smelt_pair_exp(PairVector x) { return unpacked(outlinedExp(x.x, x.y)); }
EXPORT PairVector __smelt_pair_log(PairVector x) { return unpacked(outlinedLog(x.x, x.y)); }
EXPORT PairVector __smelt_pair_cos(PairVector x) { return unpacked(outlinedSine(x.x, x.y, 1)); }
EXPORT PairVector __smelt_pair_sin(PairVector x) {
  return x.x == 0 ? x : unpacked(outlinedSine(x.x, x.y, 0));
}
EXPORT PairVector __smelt_pair_rsqrt(PairVector x) {
  return vectorOf(settledQuotient({1}, settledRoot(pairOf(x))));
}

}  // namespace smelt
