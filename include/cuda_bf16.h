// __nv_bfloat16 and __nv_bfloat162, for host and device code. C gets the raw types alone.
#pragma once

// Programs test these names to learn whether the types are present.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "cuda_fp16.h"

typedef struct __align__(2) {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#if defined(__cplusplus) && __cplusplus >= 201103L

#define __SMELT_NAME(before, after) before##bfloat16##after
#define __SMELT_TYPE(after) __nv_bfloat16##after
#define __SMELT_BOTH_LANES __bfloat162bfloat162
#define __SMELT_FORMAT __smelt::_BrainFormat
#define __SMELT_NATIVE __bf16
#define __SMELT_OTHER __half
#define __SMELT_OTHER_FORMAT __smelt::_HalfFormat
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __SMELT_WITH_CONVERSIONS
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __SMELT_WITH_OPERATORS
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __SMELT_WITH_PAIR_OPERATORS
#endif
#include "smelt/half/api.inc"

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
