// The error function, its relatives and their inverses.
#include "exponential.h"
#include "generated/special.h"
#include "logarithm.h"

namespace smelt {
namespace {

template <class T>
INLINE T erf(T x) {
  T a = abs(x);
  if (a < 1) return copysign(fma(a, erfTail(a * a), a), x);
  T roundsToOne = isFloat<T> ? 4 : 6;
  return copysign(1 - expOfModerate(logErfc(atMost(a, roundsToOne) - 1)), x);
}

/// e^(x^2) erfc x for x in [0, 2^60]. Times 1 + 2x, it stays near 1 over the whole range.
template <class T>
INLINE Pair<T> scaledErfc(T x) {
  // One reciprocal serves both quotients. Each is then corrected by its remainder, in an order
  // that never rounds its divisor.
  T shifted = x + 3, slope = mad(x, T(2), T(1)), both = roughReciprocal(shifted * slope);
  T overShifted = both * slope, overSlope = both * shifted;
  T rough = (x - 3) * overShifted;
  T mapped = mad(fma(-rough, x, fma(rough + 1, T(-3), x)), overShifted, rough);
  T tail = erfcxTail(mapped), quotient = mad(tail, overSlope, overSlope);
  T remainder = mad(fma(-quotient, x, T(0.5)), T(2), tail - quotient);
  return {quotient, remainder * overSlope};
}

/// Beyond this erfc vanishes, and up to it the square is within `expLimit`.
template <class T>
constexpr T farTail = isFloat<T> ? 10.5 : 28;

/// erfc x * 2^extraExponent, for x in [0, farTail]. Its square is passed apart, because the result
/// is so sensitive to it.
template <class T>
INLINE T upperTail(T x, Pair<T> square, int extraExponent) {
  auto [gaussian, exponent] = expScaled(-square.hi);
  auto [quotient, rest] = scaledErfc(x);
  T product = fma(gaussian, quotient, gaussian * mad(-square.lo, quotient, rest));
  return scale(product, exponent + extraExponent);
}

template <class T>
INLINE T erfc(T x) {
  T a = atMost(abs(x), farTail<T>), tail = upperTail(a, exactProduct(a, a), 0);
  return x < 0 ? 2 - tail : tail;
}

template <class T>
INLINE T normcdf(T x) {
  T a = atMost(abs(x), farTail<T> * 2 * rootOfHalf<T>().hi);
  T tail = upperTail(a * rootOfHalf<T>().hi, exactProduct(a, a / 2), -1);
  return x > 0 ? 1 - tail : tail;
}

template <class T>
INLINE T erfcx(T x) {
  if (x > T(0x1p60)) return inverseRootOfPi<T>().hi / x;
  T scaled = scaledErfc(atMost(abs(x), T(0x1p60))).rounded();
  return x < 0 ? fma(exp(exactProduct(x, x)), T(2), -scaled) : scaled;
}

/// The central polynomial reaches as far as erfc x = this.
template <class T>
constexpr T tailStart = 0x1p-10;

/// erfinv y, given 1 - y^2. The result over y is nearly linear in the logarithm of that.
template <class T>
INLINE T inverseErfInCentre(T y, T oneMinusSquare) {
  Pair<T> w = -logPair(oneMinusSquare);
  Pair<T> ratio = halfRootOfPi<T>() + w * erfinvSlope(w.hi - 3);
  return copysign(fma(y, ratio.hi, y * ratio.lo), y);
}

/// Newton's method on log erfc x, from the asymptotic solution.
template <class T>
OUTLINED T inverseErfcInTail(T y) {
  if (!isFinitePositive(y)) return isZero(y) ? infinity<T> : notANumber<T>;
  Pair<T> target = logPair(y);
  T x = sqrt(-target.hi - logPair(-target.hi * pi<T>().hi).hi / 2);
#pragma nounroll
  for (int step = 0; step < (isFloat<T> ? 2 : 3); step++) {
    T scaled = scaledErfc(x).rounded();
    T excess = (logPair(scaled) - exactProduct(x, x) - target).hi;
    x = fma(excess, scaled * halfRootOfPi<T>().hi, x);
  }
  return x;
}

template <class T>
INLINE T erfinv(T y) {
  T rest = 1 - abs(y);
  if (rest >= tailStart<T>) return inverseErfInCentre(y, fma(-y, y, T(1)));
  return copysign(inverseErfcInTail(rest), y);
}

template <class T>
INLINE T erfcinv(T y) {
  T rest = y > 1 ? 2 - y : y;
  if (rest >= tailStart<T>) return inverseErfInCentre(1 - y, fma(-y, y, 2 * y));
  return copysign(inverseErfcInTail(rest), 1 - y);
}

template <class T>
INLINE T normcdfinv(T p) {
  T x = erfcinv(2 * p);
  if (!isFiniteNonZero(x)) return x == 0 ? 0 : -x;
  return -2 * fma(x, rootOfHalf<T>().hi, x * rootOfHalf<T>().lo);
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(erf, erf)
EXPORT_UNARY(erfc, erfc)
EXPORT_UNARY(erfcx, erfcx)
EXPORT_UNARY(normcdf, normcdf)
EXPORT_UNARY(erfinv, erfinv)
EXPORT_UNARY(erfcinv, erfcinv)
EXPORT_UNARY(normcdfinv, normcdfinv)
