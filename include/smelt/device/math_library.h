// The math functions that the device library defines, each as __nv_NAME for double and __nv_NAMEf
// for float. The library includes this file too, so that the two cannot disagree.
#pragma once

#include "attributes.h"

// clang-format off
#define __SMELT_UNARY_MATH(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cosh) X(cospi) X(cyl_bessel_i0) \
  X(cyl_bessel_i1) X(erf) X(erfc) X(erfcinv) X(erfcx) X(erfinv) X(exp2) X(expm1) X(j0) X(j1) \
  X(lgamma) X(log1p) X(logb) X(normcdf) X(normcdfinv) X(rcbrt) X(rsqrt) X(sinh) X(sinpi) \
  X(tanh) X(tgamma) X(y0) X(y1)

/// Those whose float form becomes an intrinsic under fast math.
#define __SMELT_UNARY_MATH_WITH_FAST_FORM(X) X(cos) X(exp) X(exp10) X(log) X(log10) X(log2) X(sin) X(tan)

#define __SMELT_BINARY_MATH(X) X(atan2) X(fdim) X(fmod) X(hypot) X(nextafter) X(remainder) X(rhypot)
// clang-format on

#define __SMELT_DECLARE_UNARY(name)           \
  __SMELT_LIBRARY double __nv_##name(double); \
  __SMELT_LIBRARY float __nv_##name##f(float);
#define __SMELT_DECLARE_BINARY(name)                  \
  __SMELT_LIBRARY double __nv_##name(double, double); \
  __SMELT_LIBRARY float __nv_##name##f(float, float);
#define __SMELT_DECLARE_OTHERS(T, f)                           \
  __SMELT_LIBRARY int __nv_ilogb##f(T);                        \
  __SMELT_LIBRARY T __nv_scalbn##f(T, int);                    \
  __SMELT_LIBRARY T __nv_jn##f(int, T);                        \
  __SMELT_LIBRARY T __nv_yn##f(int, T);                        \
  __SMELT_LIBRARY T __nv_norm3d##f(T, T, T);                   \
  __SMELT_LIBRARY T __nv_rnorm3d##f(T, T, T);                  \
  __SMELT_LIBRARY T __nv_norm4d##f(T, T, T, T);                \
  __SMELT_LIBRARY T __nv_rnorm4d##f(T, T, T, T);               \
  __SMELT_LIBRARY_WITH_POINTER T __nv_norm##f(int, const T*);  \
  __SMELT_LIBRARY_WITH_POINTER T __nv_rnorm##f(int, const T*); \
  __SMELT_LIBRARY_WITH_POINTER T __nv_frexp##f(T, int*);       \
  __SMELT_LIBRARY_WITH_POINTER T __nv_modf##f(T, T*);          \
  __SMELT_LIBRARY_WITH_POINTER T __nv_remquo##f(T, T, int*);   \
  __SMELT_LIBRARY_WITH_POINTER void __nv_sincos##f(T, T*, T*); \
  __SMELT_LIBRARY_WITH_POINTER void __nv_sincospi##f(T, T*, T*);
#define __SMELT_DECLARE_FAST(name) __SMELT_LIBRARY float __nv_fast_##name##f(float);

__SMELT_UNARY_MATH(__SMELT_DECLARE_UNARY)
__SMELT_UNARY_MATH_WITH_FAST_FORM(__SMELT_DECLARE_UNARY)
__SMELT_UNARY_MATH_WITH_FAST_FORM(__SMELT_DECLARE_FAST)
__SMELT_BINARY_MATH(__SMELT_DECLARE_BINARY)
__SMELT_DECLARE_BINARY(pow)
__SMELT_DECLARE_OTHERS(double, )
__SMELT_DECLARE_OTHERS(float, f)
__SMELT_LIBRARY float __nv_fast_powf(float, float);

#undef __SMELT_DECLARE_UNARY
#undef __SMELT_DECLARE_BINARY
#undef __SMELT_DECLARE_OTHERS
#undef __SMELT_DECLARE_FAST
