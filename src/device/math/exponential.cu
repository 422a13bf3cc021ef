// Exponentials, powers and the hyperbolic functions.
#include "exponential.h"
#include "logarithm.h"

namespace smelt {
namespace {

template <class T>
INLINE T expOfAny(T x) {
  auto [value, exponent] = expScaled(clamp(x, -expLimit<T>, expLimit<T>));
  return scale(value, exponent);
}

template <class T>
INLINE T exp2(T x) {
  x = clamp(x, T(-1.5) * expLimit<T>, T(1.5) * expLimit<T>);
  auto [whole, exponent] = nearestWhole(x, T(1));
  T r = x - whole;
  return scale(fma(r, exp2Tail(r), T(1)), exponent);
}

template <class T>
INLINE T exp10(T x) {
  return exp(logOf10<T>() * x);
}

template <class T>
INLINE T expm1(T x) {
  auto [fraction, exponent] = expFraction(Pair<T>{atLeast(x, T(-40))});
  T one = powerOfTwo<T>(-atMost(exponent, 100));
  Pair<T> scaled = normalized(fraction) + exactSum(T(1), -one);
  return isBelowNormal(x) ? x : scale(scaled.hi, exponent);
}

template <class T>
INLINE T pow(T x, T y) {
  if (y == 2) return x * x;
  T base = abs(x);
  Pair<T> logarithm = logPair(base);
  if (!isFiniteNonZero(base)) logarithm.hi = logOfSpecial(base);
  T result = base == 1 && y == y ? 1 : exp(logarithm * y);
  if (hasSign(x)) {
    T half = y * T(0.5);
    if (y != trunc(y))
      result = isFiniteNonZero(x) ? notANumber<T> : result;
    else if (half != trunc(half))
      result = -result;
  }
  return x == 1 || y == 0 ? 1 : result;
}

/// (e^x + sign * e^-x) / 2 for x >= 0.
template <class T>
INLINE T halfSumOfExponentials(T x, T sign) {
  auto [growing, exponent] = expScaled(Pair<T>{x});
  Pair<T> shrinking = Pair<T>{sign * powerOfTwo<T>(-2 * clamp(exponent, 0, 32))} / growing;
  return scale((growing + shrinking).hi, exponent - 1);
}

template <class T>
INLINE T cosh(T x) {
  return halfSumOfExponentials(abs(x), T(1));
}

template <class T>
INLINE T sinh(T x) {
  if (abs(x) < powerOfTwo<T>(-fractionBits<T> / 2 - 1)) return x;
  return copysign(halfSumOfExponentials(abs(x), T(-1)), x);
}

template <class T>
INLINE T tanh(T x) {
  T a = abs(x), square = a * a;
  T nearZero = fma(a, square * tanhTail(square), a);
  T nearOne = fma(T(-2), roughReciprocal(expOfModerate(2 * atMost(a, T(20))) + 1), T(1));
  return copysign(a < 1 ? nearZero : nearOne, x);
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(exp, expOfAny)
EXPORT_UNARY(exp2, exp2)
EXPORT_UNARY(exp10, exp10)
EXPORT_UNARY(expm1, expm1)
EXPORT_BINARY(pow, pow)
EXPORT_UNARY(cosh, cosh)
EXPORT_UNARY(sinh, sinh)
EXPORT_UNARY(tanh, tanh)
