// Complex numbers for C, C++ and kernels: x is the real part, and y the imaginary.
#pragma once

// Programs test this name to learn whether the types are present.
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

#define __SMELT_COMPLEX static __inline__ __host__ __device__

// `f` ends the names of the float functions. Quotients and absolute values scale their operands
// first, so that no square overflows.
// clang-format off
#define __SMELT_COMPLEX_FUNCTIONS(Complex, Real, f)                                        \
  __SMELT_COMPLEX Complex make_##Complex(Real __re, Real __im) {                           \
    Complex __z;                                                                           \
    __z.x = __re, __z.y = __im;                                                            \
    return __z;                                                                            \
  }                                                                                        \
  __SMELT_COMPLEX Real cuCreal##f(Complex __z) { return __z.x; }                           \
  __SMELT_COMPLEX Real cuCimag##f(Complex __z) { return __z.y; }                           \
  __SMELT_COMPLEX Complex cuConj##f(Complex __z) { return make_##Complex(__z.x, -__z.y); } \
  __SMELT_COMPLEX Complex cuCadd##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                   \
  }                                                                                        \
  __SMELT_COMPLEX Complex cuCsub##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                   \
  }                                                                                        \
  __SMELT_COMPLEX Complex cuCmul##f(Complex __a, Complex __b) {                            \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);   \
  }                                                                                        \
  __SMELT_COMPLEX Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {               \
    return cuCadd##f(cuCmul##f(__a, __b), __c);                                            \
  }                                                                                        \
  __SMELT_COMPLEX Complex cuCdiv##f(Complex __a, Complex __b) {                            \
    const Real __size = fabs##f(__b.x) + fabs##f(__b.y);                                   \
    const Complex __unit = make_##Complex(__b.x / __size, -__b.y / __size);                \
    const Complex __top = cuCmul##f(make_##Complex(__a.x / __size, __a.y / __size), __unit); \
    const Real __square = __unit.x * __unit.x + __unit.y * __unit.y;                       \
    return make_##Complex(__top.x / __square, __top.y / __square);                         \
  }                                                                                        \
  __SMELT_COMPLEX Real cuCabs##f(Complex __z) { return hypot##f(__z.x, __z.y); }
// clang-format on

__SMELT_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
__SMELT_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )

__SMELT_COMPLEX cuComplex make_cuComplex(float __re, float __im) {
  return make_cuFloatComplex(__re, __im);
}
__SMELT_COMPLEX cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
  return make_cuDoubleComplex(__z.x, __z.y);
}
__SMELT_COMPLEX cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return make_cuFloatComplex((float)__z.x, (float)__z.y);
}

#undef __SMELT_COMPLEX_FUNCTIONS
#undef __SMELT_COMPLEX
