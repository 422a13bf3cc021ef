// The vector types, char1 to double4, and dim3.
#pragma once

// Programs test this name to learn whether the types are present.
#define __VECTOR_TYPES_H__

#include "host_defines.h"

// Two and four lanes are aligned to their size, up to 16 bytes; one and three, like a lane.
// clang-format off
#define __SMELT_VECTORS(name, type)                                                               \
  typedef struct name##1 { type x; } name##1;                                                     \
  typedef struct __align__(2 * sizeof(type)) name##2 { type x, y; } name##2;                      \
  typedef struct name##3 { type x, y, z; } name##3;                                               \
  typedef struct __align__(sizeof(type) < 4 ? 4 * sizeof(type) : 16) name##4 {                    \
    type x, y, z, w;                                                                              \
  } name##4;
// clang-format on

__SMELT_VECTORS(char, signed char)
__SMELT_VECTORS(uchar, unsigned char)
__SMELT_VECTORS(short, short)
__SMELT_VECTORS(ushort, unsigned short)
__SMELT_VECTORS(int, int)
__SMELT_VECTORS(uint, unsigned int)
__SMELT_VECTORS(long, long)
__SMELT_VECTORS(ulong, unsigned long)
__SMELT_VECTORS(longlong, long long)
__SMELT_VECTORS(ulonglong, unsigned long long)
__SMELT_VECTORS(float, float)
__SMELT_VECTORS(double, double)

#undef __SMELT_VECTORS

/// The extent of a grid or block. A dimension that is left out is 1.
typedef struct dim3 {
  unsigned int x, y, z;

#ifdef __cplusplus
#if __cplusplus >= 201103L
#define __SMELT_DIM3_MEMBER __host__ __device__ constexpr
#else
#define __SMELT_DIM3_MEMBER __host__ __device__
#endif
  __SMELT_DIM3_MEMBER dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
      : x(width), y(height), z(depth) {}
  __SMELT_DIM3_MEMBER dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
#if __cplusplus >= 201103L
  __SMELT_DIM3_MEMBER operator uint3() const { return uint3{x, y, z}; }
#endif
#undef __SMELT_DIM3_MEMBER
#endif
} dim3;
