// The gamma function and its logarithm. Both come from one logarithm with extra precision.
#include "exponential.h"
#include "generated/special.h"
#include "logarithm.h"

namespace smelt {
namespace {

INLINE float sinpi(float x) { return __nv_sinpif(x); }
INLINE double sinpi(double x) { return __nv_sinpi(x); }

/// Stirling's series, for x >= 8.
template <class T>
INLINE Pair<T> logGammaOfLarge(T x) {
  T inverse = 1 / x;
  Pair<T> leading = (logPair(x) + T(-1)) * orderedSum(x, T(-0.5));
  return leading + stirlingOffset<T>() + inverse * stirlingTail(inverse * inverse);
}

/// Steps to the neighbourhood of 2 with gamma(x + 1) = x gamma(x), for x in [-1/2, 8).
template <class T>
INLINE Pair<T> logGammaOfSmall(T x) {
  T whole = rint(x), t = x - whole;
  Pair<T> nearTwo = (logGammaSlope<T>() + exactProduct(t, logGammaTail(t))) * t;
  Pair<T> factors{whole > 1 ? 1 : x};
  if (whole == 0) factors = orderedSum(T(1), t) * t;
  for (T step = 2; step < whole; step++) factors = factors * (t + step);
  Pair<T> logarithm = logPair(factors);
  return nearTwo + (whole > 1 ? logarithm : -logarithm);
}

/// log |gamma x| for a finite x that is no pole. It is NaN where it overflows.
template <class T>
INLINE Pair<T> logGamma(T x) {
  bool reflected = x < T(-0.5);
  T positive = reflected ? -x : x;
  Pair<T> direct = positive < 8 ? logGammaOfSmall(positive) : logGammaOfLarge(positive);
  return reflected ? logOfPi<T>() - logPair(exactProduct(x, sinpi(x))) - direct : direct;
}

template <class T>
INLINE bool isPole(T x) {
  return x <= 0 && x == trunc(x);
}

template <class T>
OUTLINED T lgamma(T x) {
  if (!isFinite(x)) return abs(x);
  T result = isPole(x) ? infinity<T> : logGamma(x).hi;
  return result != result ? infinity<T> : result == 0 ? 0 : result;
}

template <class T>
OUTLINED T tgamma(T x) {
  if (x == 0) return copysign(infinity<T>, x);
  if (x != x || isPole(x)) return notANumber<T>;
  T magnitude = exp(logGamma(atMost(x, T(200))));
  T half = trunc(x) / 2;
  return x < 0 && half == trunc(half) ? -magnitude : magnitude;
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(lgamma, lgamma)
EXPORT_UNARY(tgamma, tgamma)
