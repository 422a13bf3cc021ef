// Half precision: __half and __half2, for host and device code. C gets the raw types alone.
#pragma once

// Programs test these names to learn whether the types are present.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "vector_types.h"

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#if defined(__cplusplus) && __cplusplus >= 201103L

#define __SMELT_NAME(before, after) before##half##after
#define __SMELT_TYPE(after) __half##after
#define __SMELT_BOTH_LANES __half2half2
#define __SMELT_FORMAT __smelt::_HalfFormat
#define __SMELT_NATIVE _Float16
#define __SMELT_OTHER __nv_bfloat16
#define __SMELT_OTHER_FORMAT __smelt::_BrainFormat
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __SMELT_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __SMELT_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __SMELT_WITH_PAIR_OPERATORS
#endif
#include "smelt/half/api.inc"

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
