// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#include "../../vector_types.h"

#define __SMELT_CONVERSIONS(type)                                                       \
  __attribute__((device, always_inline, nodebug)) inline type::operator dim3() const {  \
    return dim3(x, y, z);                                                               \
  }                                                                                     \
  __attribute__((device, always_inline, nodebug)) inline type::operator uint3() const { \
    return {x, y, z};                                                                   \
  }

__SMELT_CONVERSIONS(__cuda_builtin_threadIdx_t)
__SMELT_CONVERSIONS(__cuda_builtin_blockIdx_t)
__SMELT_CONVERSIONS(__cuda_builtin_blockDim_t)
__SMELT_CONVERSIONS(__cuda_builtin_gridDim_t)

#undef __SMELT_CONVERSIONS
