// The functions that CUDA adds to the host's math library. Each is a template, so that a plain
// function of the same name, in a newer C library or in the program, wins over it.
#pragma once

#include "c_library.h"

namespace __smelt {

/// sin(pi x) for `__quarters` = 0, cos(pi x) for 1.
inline double __sinPiShifted(double __x, int __quarters) {
  double __turn = fmod(__x, 2.0), __halves = rint(2 * __turn);
  if (__turn != __turn) return __turn;
  long double __angle = (__turn - __halves / 2) * 3.14159265358979323846264338328L;
  int __quadrant = int(__halves) + __quarters;
  double __value = double(__quadrant & 1 ? cosl(__angle) : sinl(__angle));
  if (__value == 0) return __quarters ? 0.0 : copysign(0.0, __x);
  return __quadrant & 2 ? -__value : __value;
}

inline long double __scaledErfc(long double __x) {
  if (!(__x > 10)) {
    long double __square = __x * __x;
    if (__square > 710) return HUGE_VAL;
    return expl(__square) * (1 + fmal(__x, __x, -__square)) * erfcl(__x);
  }
  long double __fraction = __x;
  for (int __term = 16; __term > 0; __term--) __fraction = __x + __term / (2 * __fraction);
  return 0.564189583547756286948079451561L / __fraction;
}

/// Solves erf(x) = y by Newton's method, for |y| <= 1/2.
inline double __inverseErfNearZero(double __y) {
  long double __x = __y;
  for (int __step = 0; __step < 6; __step++)
    __x -= (erfl(__x) - __y) * expl(__x * __x) * 0.886226925452758013649083741671L;
  return copysign(double(__x), __y);
}

/// Newton's method on log(erfc(x)), which is concave and does not underflow.
inline double __inverseErfc(double __y) {
  if (__y > 1.5) return -__inverseErfc(2 - __y);
  if (__y >= 0.5) return __inverseErfNearZero(1 - __y);
  if (!(__y > 0)) return __y == 0 ? HUGE_VAL : NAN;
  long double __target = logl(__y), __x = sqrtl(-__target);
  for (int __step = 0; __step < 7; __step++) {
    long double __scaled = __scaledErfc(__x);
    __x += (logl(__scaled) - __x * __x - __target) * __scaled * 0.886226925452758013649083741671L;
  }
  return double(__x);
}

inline double __inverseErf(double __y) {
  return fabs(__y) <= 0.5 ? __inverseErfNearZero(__y) : copysign(__inverseErfc(1 - fabs(__y)), __y);
}

/// erfc magnifies the rounding of its argument, and Apple silicon's long double has no spare bits
/// to absorb that. So what was rounded away is put back, to first order.
inline double __normalCdf(double __x) {
  const double __high = -0.70710678118654757, __low = 4.8336466567264567e-17;
  const double __z = __x * __high;
  if (!(fabs(__z) < 30)) return erfc(__z) / 2;
  const double __lost = fma(__x, __high, -__z) + __x * __low;
  return double(erfcl(__z) / 2 - __lost * expl(-__z * __z) * 0.564189583547756286948079451561L);
}

}  // namespace __smelt

#define __SMELT_HOST_MATH(name, value)                                   \
  template <int = 0>                                                     \
  inline double name(double __x) {                                       \
    return double(value);                                                \
  }                                                                      \
  template <int = 0>                                                     \
  inline float name##f(float __x) {                                      \
    return float(name<0>(double(__x)));                                  \
  }                                                                      \
  template <class _Type>                                                 \
  inline typename __smelt_if_float<_Type, float>::type name(_Type __x) { \
    return name##f<0>(__x);                                              \
  }

__SMELT_HOST_MATH(rsqrt, 1 / sqrt(__x))
__SMELT_HOST_MATH(rcbrt, 1 / cbrtl(__x))
__SMELT_HOST_MATH(exp10, pow(10.0, __x))
__SMELT_HOST_MATH(sinpi, __smelt::__sinPiShifted(__x, 0))
__SMELT_HOST_MATH(cospi, __smelt::__sinPiShifted(__x, 1))
__SMELT_HOST_MATH(erfcx, __smelt::__scaledErfc(__x))
__SMELT_HOST_MATH(erfinv, __smelt::__inverseErf(__x))
__SMELT_HOST_MATH(erfcinv, __smelt::__inverseErfc(__x))
__SMELT_HOST_MATH(normcdf, __smelt::__normalCdf(__x))
__SMELT_HOST_MATH(normcdfinv,
                  0 - 1.41421356237309504880168872421L * __smelt::__inverseErfc(2 * __x))

#undef __SMELT_HOST_MATH

#define __SMELT_HOST_PAIR(name, T, sine, cosine)    \
  template <int = 0>                                \
  inline void name(T __x, T* __sine, T* __cosine) { \
    *__sine = T(sine(__x));                         \
    *__cosine = T(cosine(__x));                     \
  }

__SMELT_HOST_PAIR(sincos, double, sin, cos)
__SMELT_HOST_PAIR(sincos, float, sinf, cosf)
__SMELT_HOST_PAIR(sincosf, float, sinf, cosf)
__SMELT_HOST_PAIR(sincospi, double, sinpi<0>, cospi<0>)
__SMELT_HOST_PAIR(sincospi, float, sinpi<0>, cospi<0>)
__SMELT_HOST_PAIR(sincospif, float, sinpi<0>, cospi<0>)

#undef __SMELT_HOST_PAIR
