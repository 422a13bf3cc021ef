// Bessel functions of the first and second kinds, and modified ones of the first.
#include "exponential.h"
#include "generated/bessel.h"
#include "generated/modified_bessel.h"
#include "logarithm.h"

namespace smelt {
namespace {

INLINE float sin(float x) { return __nv_sinf(x); }
INLINE double sin(double x) { return __nv_sin(x); }
INLINE float cos(float x) { return __nv_cosf(x); }
INLINE double cos(double x) { return __nv_cos(x); }

enum class Kind { First, Second };

/// Hankel's expansion, for x >= 8 and order 0 or 1.
template <class T>
INLINE T oscillation(Kind kind, int order, T x) {
  if (x == infinity<T>) return 0;
  T inverse = 1 / x, square = inverse * inverse, sine = sin(x), cosine = cos(x);
  T p = order ? hankelP1(square) : hankelP0(square);
  T q = inverse * (order ? hankelQ1(square) : hankelQ0(square));
  // The cosine and sine of the phase x - pi/4 - order * pi/2, times the square root of 2.
  T c = order ? sine - cosine : sine + cosine, s = order ? -sine - cosine : sine - cosine;
  T wave = kind == Kind::First ? mad(p, c, -q * s) : mad(p, s, q * c);
  return wave * inverseRootOfPi<T>().hi / sqrt(x);
}

template <class T>
INLINE T j0NearZero(T x) {
  return mad(x * x, j0Tail(x * x), T(1));
}

template <class T>
INLINE T j1NearZero(T x) {
  return x * mad(x * x, j1Tail(x * x), T(0.5));
}

template <class T>
OUTLINED T j0(T x) {
  T a = abs(x);
  return a < 1 ? j0NearZero(a) : a < 8 ? j0Pieces(a) : oscillation(Kind::First, 0, a);
}

template <class T>
OUTLINED T j1(T x) {
  T a = abs(x);
  T result = a < 2 ? j1NearZero(a) : a < 8 ? j1Pieces(a) : oscillation(Kind::First, 1, a);
  return hasSign(x) ? -result : result;
}

template <class T>
OUTLINED T y0(T x) {
  if (!(x > 0)) return x == 0 ? -infinity<T> : notANumber<T>;
  if (x >= T(0.5)) return x < 8 ? y0Pieces(x) : oscillation(Kind::Second, 0, x);
  return mad(roundedProduct(logPair(x), twoOverPi<T>()), j0NearZero(x), y0Regular(x * x));
}

template <class T>
OUTLINED T y1(T x) {
  if (!(x > 0)) return x == 0 ? -infinity<T> : notANumber<T>;
  if (x >= 1) return x < 8 ? y1Pieces(x) : oscillation(Kind::Second, 1, x);
  T rest = mad(logPair(x).hi * twoOverPi<T>().hi, j1NearZero(x), x * y1Regular(x * x));
  return rest - twoOverPi<T>().hi / x;
}

/// Runs the recurrence upwards from orders 0 and 1. For the first kind it is stable up to order x.
template <class T>
INLINE T recurUpwards(unsigned order, T x, T previous, T current) {
  if (order == 0) return previous;
  for (unsigned k = 1; k < order && isFinite(current); k++) {
    T next = mad(2 * T(k) / x, current, -previous);
    previous = current;
    current = next;
  }
  return current;
}

/// Above order x, the ratios of neighbouring orders come from a continued fraction.
template <class T>
OUTLINED T jn(int order, T x) {
  if (order < 0 || x != x) return notANumber<T>;
  T a = abs(x);
  unsigned n = order, stable = a < T(n) ? unsigned(a) : n;
  T result = recurUpwards(stable, a, j0(a), j1(a)), ratio = 0;
  for (unsigned k = stable < n ? n + 16 + unsigned(sqrt(40 * a)) : 0; k > stable; k--) {
    ratio = a / mad(-a, ratio, 2 * T(k));
    if (k <= n) result *= ratio;
  }
  return hasSign(x) && n & 1 ? -result : result;
}

template <class T>
OUTLINED T yn(int order, T x) {
  return order < 0 ? notANumber<T> : recurUpwards(order, x, y0(x), y1(x));
}

/// factor * e^x / sqrt x
template <class T>
INLINE T grow(T x, T factor) {
  x = atMost(x, expLimit<T>);
  auto [value, exponent] = expScaled(x);
  return scale(value * factor / sqrt(x), exponent);
}

template <class T>
OUTLINED T i0(T x) {
  T a = abs(x);
  if (a < 4) return mad(a * a, i0Tail(a * a), T(1));
  return grow(a, a < 16 ? i0Pieces(a) : i0Asymptote(1 / a));
}

template <class T>
OUTLINED T i1(T x) {
  T a = abs(x);
  if (a < 4) return x * mad(a * a, i1Tail(a * a), T(0.5));
  return copysign(grow(a, a < 16 ? i1Pieces(a) : i1Asymptote(1 / a)), x);
}

}  // namespace
}  // namespace smelt

EXPORT_UNARY(j0, j0)
EXPORT_UNARY(j1, j1)
EXPORT_UNARY(y0, y0)
EXPORT_UNARY(y1, y1)
EXPORT_UNARY(cyl_bessel_i0, i0)
EXPORT_UNARY(cyl_bessel_i1, i1)
EXPORT double __nv_jn(int order, double x) { return smelt::jn(order, x); }
EXPORT float __nv_jnf(int order, float x) { return smelt::jn(order, x); }
EXPORT double __nv_yn(int order, double x) { return smelt::yn(order, x); }
EXPORT float __nv_ynf(int order, float x) { return smelt::yn(order, x); }
