// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "../../vector_types.h"

#define __SMELT_MEMBER __attribute__((device, always_inline, nodebug))
#define __SMELT_AXIS(source, axis)                         \
  __declspec(property(get = __read_##axis)) unsigned axis; \
  static __SMELT_MEMBER unsigned __read_##axis() {         \
    return __nvvm_read_ptx_sreg_##source##_##axis();       \
  }

// Each variable is empty, and its members are queries. A copy answers for whichever thread reads
// it, so it cannot be assigned or have its address taken: nothing carries it to another thread.
#define __SMELT_VARIABLE(name, source)                             \
  struct __smelt_##name {                                          \
    __SMELT_AXIS(source, x)                                        \
    __SMELT_AXIS(source, y)                                        \
    __SMELT_AXIS(source, z)                                        \
    __SMELT_MEMBER operator dim3() const { return dim3(x, y, z); } \
    __SMELT_MEMBER operator uint3() const { return {x, y, z}; }    \
    __smelt_##name() = default;                                    \
    __smelt_##name(const __smelt_##name&) = default;               \
    void operator=(const __smelt_##name&) = delete;                \
    void operator&() const = delete;                               \
  };                                                               \
  extern const __attribute__((device, weak)) __smelt_##name name;

__SMELT_VARIABLE(threadIdx, tid)
__SMELT_VARIABLE(blockIdx, ctaid)
__SMELT_VARIABLE(blockDim, ntid)
__SMELT_VARIABLE(gridDim, nctaid)

const __attribute__((device)) int warpSize = 32;

#undef __SMELT_VARIABLE
#undef __SMELT_AXIS
#undef __SMELT_MEMBER
