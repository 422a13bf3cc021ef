// CUDA's math API for device code: the C names, their C++ overloads and the fast intrinsics.
#pragma once

#include "../primitives.h"
#include "c_library.h"
#include "conversions.h"
#include "math_library.h"

// Fast intrinsics.

#define __SMELT_FAST(name) \
  __SMELT_INLINE float __##name##f(float __x) { return __nv_fast_##name##f(__x); }
__SMELT_UNARY_MATH_WITH_FAST_FORM(__SMELT_FAST)
#undef __SMELT_FAST

__SMELT_INLINE float __powf(float __x, float __y) { return __nv_fast_powf(__x, __y); }
__SMELT_INLINE float __tanhf(float __x) { return __nv_tanhf(__x); }
__SMELT_INLINE float __fdividef(float __x, float __y) { return __smelt_approx_divide(__x, __y); }
__SMELT_INLINE float __saturatef(float __x) { return __x > 0 ? (__x < 1 ? __x : 1) : 0; }
__SMELT_INLINE void __sincosf(float __x, float* __sine, float* __cosine) {
  *__sine = __sinf(__x);
  *__cosine = __cosf(__x);
}

// The C names.

#ifdef __SMELT_FAST_MATH__
#define __SMELT_FLOAT_FORM(name) __##name
__SMELT_INLINE float fdividef(float __x, float __y) { return __fdividef(__x, __y); }
#else
#define __SMELT_FLOAT_FORM(name) __nv_##name
__SMELT_INLINE float fdividef(float __x, float __y) { return __x / __y; }
#endif

#define __SMELT_UNARY(name, forDouble, forFloat)                    \
  __SMELT_INLINE double name(double __x) { return forDouble(__x); } \
  __SMELT_INLINE float name##f(float __x) { return forFloat(__x); }
#define __SMELT_BINARY(name, forDouble, forFloat)                                    \
  __SMELT_INLINE double name(double __x, double __y) { return forDouble(__x, __y); } \
  __SMELT_INLINE float name##f(float __x, float __y) { return forFloat(__x, __y); }
#define __SMELT_FROM_LIBRARY(name) __SMELT_UNARY(name, __nv_##name, __nv_##name##f)
#define __SMELT_MAYBE_FAST(name) __SMELT_UNARY(name, __nv_##name, __SMELT_FLOAT_FORM(name##f))
#define __SMELT_BINARY_FROM_LIBRARY(name) __SMELT_BINARY(name, __nv_##name, __nv_##name##f)

__SMELT_UNARY_MATH(__SMELT_FROM_LIBRARY)
__SMELT_UNARY_MATH_WITH_FAST_FORM(__SMELT_MAYBE_FAST)
__SMELT_BINARY_MATH(__SMELT_BINARY_FROM_LIBRARY)
__SMELT_BINARY(pow, __nv_pow, __SMELT_FLOAT_FORM(powf))
__SMELT_UNARY(sqrt, __builtin_elementwise_sqrt, __builtin_elementwise_sqrt)
__SMELT_UNARY(fabs, __builtin_fabs, __builtin_fabsf)
__SMELT_UNARY(floor, __builtin_floor, __builtin_floorf)
__SMELT_UNARY(ceil, __builtin_ceil, __builtin_ceilf)
__SMELT_UNARY(trunc, __builtin_trunc, __builtin_truncf)
__SMELT_UNARY(round, __builtin_round, __builtin_roundf)
__SMELT_UNARY(rint, __builtin_rint, __builtin_rintf)
__SMELT_UNARY(nearbyint, __builtin_rint, __builtin_rintf)
__SMELT_BINARY(copysign, __builtin_copysign, __builtin_copysignf)
__SMELT_BINARY(fmin, __builtin_fmin, __builtin_fminf)
__SMELT_BINARY(fmax, __builtin_fmax, __builtin_fmaxf)

#define __SMELT_OTHERS(T, f)                                                                   \
  __SMELT_INLINE T fma##f(T __x, T __y, T __z) {                                               \
    return __builtin_elementwise_fma(__x, __y, __z);                                           \
  }                                                                                            \
  __SMELT_INLINE T nan##f(const char*) { return __builtin_nan##f(""); }                        \
  __SMELT_INLINE T powi##f(T __x, int __n) { return pow##f(__x, T(__n)); }                     \
  __SMELT_INLINE int ilogb##f(T __x) { return __nv_ilogb##f(__x); }                            \
  __SMELT_INLINE T ldexp##f(T __x, int __n) { return __nv_scalbn##f(__x, __n); }               \
  __SMELT_INLINE T scalbn##f(T __x, int __n) { return __nv_scalbn##f(__x, __n); }              \
  __SMELT_INLINE T scalbln##f(T __x, long __n) {                                               \
    return __nv_scalbn##f(__x, __n < INT_MIN ? INT_MIN : __n > INT_MAX ? INT_MAX : int(__n));  \
  }                                                                                            \
  __SMELT_INLINE T frexp##f(T __x, int* __exponent) { return __nv_frexp##f(__x, __exponent); } \
  __SMELT_INLINE T modf##f(T __x, T* __whole) { return __nv_modf##f(__x, __whole); }           \
  __SMELT_INLINE T remquo##f(T __x, T __y, int* __q) { return __nv_remquo##f(__x, __y, __q); } \
  __SMELT_INLINE long long llrint##f(T __x) { return __##T##2ll_rn(__x); }                     \
  __SMELT_INLINE long long llround##f(T __x) { return __##T##2ll_rz(round##f(__x)); }          \
  __SMELT_INLINE long lrint##f(T __x) { return llrint##f(__x); }                               \
  __SMELT_INLINE long lround##f(T __x) { return llround##f(__x); }                             \
  __SMELT_INLINE T jn##f(int __n, T __x) { return __nv_jn##f(__n, __x); }                      \
  __SMELT_INLINE T yn##f(int __n, T __x) { return __nv_yn##f(__n, __x); }                      \
  __SMELT_INLINE T norm##f(int __n, const T* __p) { return __nv_norm##f(__n, __p); }           \
  __SMELT_INLINE T rnorm##f(int __n, const T* __p) { return __nv_rnorm##f(__n, __p); }         \
  __SMELT_INLINE T norm3d##f(T __x, T __y, T __z) { return __nv_norm3d##f(__x, __y, __z); }    \
  __SMELT_INLINE T rnorm3d##f(T __x, T __y, T __z) { return __nv_rnorm3d##f(__x, __y, __z); }  \
  __SMELT_INLINE T norm4d##f(T __x, T __y, T __z, T __w) {                                     \
    return __nv_norm4d##f(__x, __y, __z, __w);                                                 \
  }                                                                                            \
  __SMELT_INLINE T rnorm4d##f(T __x, T __y, T __z, T __w) {                                    \
    return __nv_rnorm4d##f(__x, __y, __z, __w);                                                \
  }                                                                                            \
  __SMELT_INLINE void sincospi##f(T __x, T* __s, T* __c) { __nv_sincospi##f(__x, __s, __c); }  \
  __SMELT_INLINE int __isnan##f(T __x) { return __builtin_isnan(__x); }                        \
  __SMELT_INLINE int __isinf##f(T __x) { return __builtin_isinf(__x); }                        \
  __SMELT_INLINE int __finite##f(T __x) { return __builtin_isfinite(__x); }                    \
  __SMELT_INLINE int __signbit##f(T __x) { return __builtin_signbit(__x); }
__SMELT_OTHERS(double, )
__SMELT_OTHERS(float, f)

__SMELT_INLINE void sincos(double __x, double* __s, double* __c) { __nv_sincos(__x, __s, __c); }
__SMELT_INLINE void sincosf(float __x, float* __s, float* __c) {
  __SMELT_FLOAT_FORM(sincosf)(__x, __s, __c);
}
__SMELT_INLINE double fdivide(double __x, double __y) { return __x / __y; }
__SMELT_INLINE int __isfinited(double __x) { return __finite(__x); }
__SMELT_INLINE int __signbitd(double __x) { return __signbit(__x); }
__SMELT_INLINE int abs(int __x) { return __builtin_elementwise_abs(__x); }
__SMELT_INLINE long labs(long __x) { return __builtin_elementwise_abs(__x); }
__SMELT_INLINE long long llabs(long long __x) { return __builtin_elementwise_abs(__x); }

// The float overloads that Clang's headers leave to the toolkit.

#define __SMELT_OVERLOAD(Result, name) \
  __SMELT_INLINE Result name(float __x) { return name##f(__x); }
#define __SMELT_OVERLOAD_UNARY(name) __SMELT_OVERLOAD(float, name)
#define __SMELT_OVERLOAD_BINARY(name) \
  __SMELT_INLINE float name(float __x, float __y) { return name##f(__x, __y); }
// clang-format off
#define __SMELT_STANDARD_OVERLOADS(X, Y) \
  X(acosh) X(asinh) X(atanh) X(cbrt) X(erf) X(erfc) X(exp2) X(expm1) X(lgamma) X(log1p) X(log2) \
  X(logb) X(nearbyint) X(rint) X(round) X(tgamma) X(trunc) \
  Y(copysign) Y(fdim) Y(fmax) Y(fmin) Y(hypot) Y(nextafter) Y(remainder)
// clang-format on
__SMELT_STANDARD_OVERLOADS(__SMELT_OVERLOAD_UNARY, __SMELT_OVERLOAD_BINARY)
__SMELT_OVERLOAD(int, ilogb)
__SMELT_OVERLOAD(long, lrint)
__SMELT_OVERLOAD(long, lround)
__SMELT_OVERLOAD(long long, llrint)
__SMELT_OVERLOAD(long long, llround)
__SMELT_INLINE float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
__SMELT_INLINE float scalbn(float __x, int __n) { return scalbnf(__x, __n); }
__SMELT_INLINE float scalbln(float __x, long __n) { return scalblnf(__x, __n); }
__SMELT_INLINE float remquo(float __x, float __y, int* __q) { return remquof(__x, __y, __q); }

/// Since C++11 this is a double. The condition makes it win over Clang's float form.
__SMELT_INLINE double pow(float __x, int __n) __attribute__((enable_if(true, ""))) {
  return pow(double(__x), double(__n));
}

// CUDA's own functions are overloaded for float alone.

#define __SMELT_FLOAT_ONLY(Result)                       \
  template <class _Type>                                 \
  __attribute__((device, always_inline, nodebug)) inline \
      typename __smelt_if_float<_Type, Result>::type
#define __SMELT_OVERLOAD_OWN(name) \
  __SMELT_FLOAT_ONLY(float) name(_Type __x) { return name##f(__x); }
// clang-format off
#define __SMELT_OWN_OVERLOADS(X) \
  X(cospi) X(cyl_bessel_i0) X(cyl_bessel_i1) X(erfcinv) X(erfcx) X(erfinv) X(exp10) X(j0) X(j1) \
  X(normcdf) X(normcdfinv) X(rcbrt) X(rsqrt) X(sinpi) X(y0) X(y1)
// clang-format on
__SMELT_OWN_OVERLOADS(__SMELT_OVERLOAD_OWN)
__SMELT_FLOAT_ONLY(float) jn(int __n, _Type __x) { return jnf(__n, __x); }
__SMELT_FLOAT_ONLY(float) yn(int __n, _Type __x) { return ynf(__n, __x); }
__SMELT_INLINE void sincos(float __x, float* __s, float* __c) { sincosf(__x, __s, __c); }
__SMELT_INLINE void sincospi(float __x, float* __s, float* __c) { sincospif(__x, __s, __c); }

#undef __SMELT_BINARY
#undef __SMELT_BINARY_FROM_LIBRARY
#undef __SMELT_FLOAT_FORM
#undef __SMELT_FLOAT_ONLY
#undef __SMELT_FROM_LIBRARY
#undef __SMELT_MAYBE_FAST
#undef __SMELT_OTHERS
#undef __SMELT_OVERLOAD
#undef __SMELT_OVERLOAD_BINARY
#undef __SMELT_OVERLOAD_OWN
#undef __SMELT_OVERLOAD_UNARY
#undef __SMELT_OWN_OVERLOADS
#undef __SMELT_STANDARD_OVERLOADS
#undef __SMELT_UNARY

// The remaining overloads, the names in std, and the helpers that Clang calls for _Complex.
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
