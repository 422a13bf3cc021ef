// make_int2, make_float4 and the other constructors of the vector types.
#pragma once

#include "host_defines.h"
#include "vector_types.h"

#define __SMELT_MAKE(type, parameters, ...)                           \
  static __inline__ __host__ __device__ type make_##type parameters { \
    type __vector = {__VA_ARGS__};                                    \
    return __vector;                                                  \
  }
#define __SMELT_MAKE_ALL(name, T)                             \
  __SMELT_MAKE(name##1, (T __x), __x)                         \
  __SMELT_MAKE(name##2, (T __x, T __y), __x, __y)             \
  __SMELT_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z) \
  __SMELT_MAKE(name##4, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

__SMELT_MAKE_ALL(char, signed char)
__SMELT_MAKE_ALL(uchar, unsigned char)
__SMELT_MAKE_ALL(short, short)
__SMELT_MAKE_ALL(ushort, unsigned short)
__SMELT_MAKE_ALL(int, int)
__SMELT_MAKE_ALL(uint, unsigned)
__SMELT_MAKE_ALL(long, long)
__SMELT_MAKE_ALL(ulong, unsigned long)
__SMELT_MAKE_ALL(longlong, long long)
__SMELT_MAKE_ALL(ulonglong, unsigned long long)
__SMELT_MAKE_ALL(float, float)
__SMELT_MAKE_ALL(double, double)

#undef __SMELT_MAKE_ALL
#undef __SMELT_MAKE
