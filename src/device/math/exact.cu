// Functions whose results are exact: exponents, remainders and neighbours.
#include "number.h"

namespace smelt {
namespace {

template <class T>
INLINE T frexp(T x, int* exponentOut) {
  auto [value, exponent] = split(x, T(0.5));
  *exponentOut = isFiniteNonZero(x) ? exponent : 0;
  return isFiniteNonZero(x) ? copysign(value, x) : x;
}

template <class T>
INLINE int ilogb(T x) {
  if (isFiniteNonZero(x)) return split(x).exponent;
  return abs(x) == infinity<T> ? INT32_MAX : INT32_MIN;
}

template <class T>
INLINE T logb(T x) {
  if (isFiniteNonZero(x)) return T(split(x).exponent);
  return isZero(x) ? -infinity<T> : abs(x);
}

template <class T>
INLINE T scalbn(T x, int n) {
  if (n > -bias<T> && n <= bias<T>) return x * powerOfTwo<T>(n);
  constexpr int reach = bias<T> + fractionBits<T> + 2;
  auto [value, exponent] = split(x);
  exponent = clamp(exponent + clamp(n, -2 * reach, 2 * reach), -reach, reach);
  return isFiniteNonZero(x) ? copysign(scale(value, exponent), x) : x;
}

template <class T>
INLINE T modf(T x, T* whole) {
  *whole = trunc(x);
  return copysign(abs(x) == infinity<T> ? 0 : x - trunc(x), x);
}

template <class T>
INLINE T fdim(T x, T y) {
  return x <= y ? 0 : x - y;
}

template <class T>
INLINE T nextafter(T x, T target) {
  if (x != x || target != target) return x + target;
  if (isZero(x)) return fromBits<T>((toBits(target) & signMask<T>) | !isZero(target));
  if (toBits(x) == toBits(target)) return target;
  bool outwards = hasSign(x) == hasSign(target) && toBits(target) > toBits(x);
  return fromBits<T>(outwards ? toBits(x) + 1 : toBits(x) - 1);
}

/// For positive numbers whose quotient is below 2^fractionBits. Rounding can only make the
/// quotient one too large, and the fused remainder is exact.
template <class T>
INLINE T shortRemainder(T a, T b) {
  T remainder = fma(-trunc(a / b), b, a);
  return remainder < 0 ? remainder + b : remainder;
}

/// Long division of the mantissas, so that no step meets a subnormal, which `fma` may flush.
template <class T>
OUTLINED T longRemainder(T a, T b, int boost) {
  auto [rest, exponent] = split(a);
  auto [divisor, divisorExponent] = split(b);
  int gap = exponent - divisorExponent;
  do {
    int step = atMost(gap, fractionBits<T> - 1);
    rest = shortRemainder(rest * powerOfTwo<T>(step), divisor);
    gap -= step;
  } while (gap > 0);
  return scale(rest, divisorExponent + boost);
}

/// Whether a remainder by `b` can be subnormal.
template <class T>
INLINE bool isTiny(T b) {
  return b < powerOfTwo<T>(fractionBits<T> + 1 - bias<T>);
}

/// The remainder of two magnitudes, times 2^boost.
template <class T>
INLINE T boostedRemainder(T a, T b, int boost) {
  if (!(a < infinity<T> && b > 0)) return notANumber<T>;
  if (a < b) return a * powerOfTwo<T>(boost);
  if (isTiny(b) || a >= b * powerOfTwo<T>(fractionBits<T>)) [[unlikely]]
    return longRemainder(a, b, boost);
  return shortRemainder(a, b) * powerOfTwo<T>(boost);
}

template <class T>
INLINE T fmod(T x, T y) {
  return copysign(boostedRemainder(abs(x), abs(y), 0), x);
}

template <class T>
INLINE T remquo(T x, T y, int* quotientOut) {
  // A flushed step would spoil the quotient.
  int boost = isTiny(abs(y)) ? fractionBits<T> : 0;
  T b = abs(y) * powerOfTwo<T>(boost), remainder = boostedRemainder(abs(x), 8 * abs(y), boost);
  int quotient = 0;
  for (int multiple = 4; multiple > 0; multiple /= 2) {
    if (remainder >= multiple * b) {
      remainder -= multiple * b;
      quotient += multiple;
    }
  }
  if (2 * remainder > b || (2 * remainder == b && quotient & 1)) {
    remainder -= b;
    quotient++;
  }
  *quotientOut = hasSign(x) == hasSign(y) ? quotient & 7 : -(quotient & 7);
  return (hasSign(x) ? -remainder : remainder) * powerOfTwo<T>(-boost);
}

template <class T>
INLINE T remainder(T x, T y) {
  int quotient;
  return remquo(x, y, &quotient);
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(logb, logb)
EXPORT_BINARY(fdim, fdim)
EXPORT_BINARY(nextafter, nextafter)
EXPORT_BINARY(fmod, fmod)
EXPORT_BINARY(remainder, remainder)

#define EXPORT_OTHERS(T, f)                                                        \
  EXPORT T __nv_frexp##f(T x, int* exponent) { return smelt::frexp(x, exponent); } \
  EXPORT int __nv_ilogb##f(T x) { return smelt::ilogb(x); }                        \
  EXPORT T __nv_scalbn##f(T x, int n) { return smelt::scalbn(x, n); }              \
  EXPORT T __nv_modf##f(T x, T* whole) { return smelt::modf(x, whole); }           \
  EXPORT T __nv_remquo##f(T x, T y, int* quotient) { return smelt::remquo(x, y, quotient); }
EXPORT_OTHERS(double, )
EXPORT_OTHERS(float, f)
