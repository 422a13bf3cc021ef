// Logarithms and the inverse hyperbolic functions.
#include "logarithm.h"

namespace smelt {
namespace {

/// log(1 + f) + exponent * log 2 + small
template <class T>
INLINE T logFromParts(T f, int exponent, T small) {
  T octaves = T(exponent);
  T tail = mad(f * f, logTail(f), mad(octaves, logOf2<T>().lo, small));
  return fma(octaves, logOf2<T>().hi, f + tail);
}

template <class T>
INLINE T log(T x) {
  auto [f, exponent] = splitAroundOne(x);
  return isFinitePositive(x) ? logFromParts(f, exponent, T(-0.0)) : logOfSpecial(x);
}

/// The logarithm in the base in which e and 2 have the given logarithms.
template <class T>
INLINE T logInBase(T x, Pair<T> ofE, Pair<T> ofTwo) {
  auto [f, exponent] = splitAroundOne(x);
  T octaves = T(exponent);
  T fraction = roundedProduct(orderedSum(f, f * f * logTail(f)), ofE);
  if (ofTwo.lo != 0) fraction = mad(octaves, ofTwo.lo, fraction);
  return isFinitePositive(x) ? fma(octaves, ofTwo.hi, fraction) : logOfSpecial(x);
}

template <class T>
INLINE T log2(T x) {
  return logInBase(x, log2OfE<T>(), Pair<T>{1});
}

template <class T>
INLINE T log10(T x) {
  return logInBase(x, log10OfE<T>(), log10Of2<T>());
}

template <class T>
INLINE T log1p(T x) {
  auto [sum, lost] = exactSum(T(1), x);
  auto [f, exponent] = splitAroundOne(sum);
  T correction = lost * roughReciprocal(atMost(sum, T(0x1p100)));
  T result = logFromParts(exponent ? f : x, exponent, exponent ? correction : 0);
  return isBelowNormal(x) ? x : isFinitePositive(sum) ? result : logOfSpecial(sum);
}

/// Above this, both asinh x and acosh x round to log 2x.
template <class T>
constexpr T huge = isFloat<T> ? 0x1p26 : 0x1p55;

template <class T>
INLINE T asinh(T x) {
  T a = abs(x);
  T excess = a > huge<T> ? a : fma(a, a / (1 + sqrt(fma(a, a, T(1)))), a);
  return copysign(log1p(excess) + (a > huge<T> ? logOf2<T>().hi : 0), x);
}

template <class T>
INLINE T acosh(T x) {
  T t = x - 1;
  T excess = x > huge<T> ? x : t + sqrt(fma(t, t, 2 * t));
  return x < 1 ? notANumber<T> : log1p(excess) + (x > huge<T> ? logOf2<T>().hi : 0);
}

template <class T>
INLINE T atanh(T x) {
  T a = abs(x);
  T excess = (Pair<T>{2 * a} / orderedSum(T(1), -a)).rounded();
  T result = a < 1 ? log1p(excess) / 2 : a == 1 ? infinity<T> : notANumber<T>;
  return a < T(0x1p-30) ? x : copysign(result, x);
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(log, log)
EXPORT_UNARY(log2, log2)
EXPORT_UNARY(log10, log10)
EXPORT_UNARY(log1p, log1p)
EXPORT_UNARY(asinh, asinh)
EXPORT_UNARY(acosh, acosh)
EXPORT_UNARY(atanh, atanh)
