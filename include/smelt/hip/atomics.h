// The atomic functions that HIP has beyond CUDA's. They are templates, so that those which a
// program defines for itself come first.
#pragma once

#include "../../cuda_runtime.h"

#define __SMELT_HIP_ATOMIC \
  template <int = 0>       \
  __attribute__((device, always_inline, nodebug)) inline
#define __SMELT_HIP_UPDATE(name, T, operation)                                     \
  __SMELT_HIP_ATOMIC T name(T* __address, T __value) {                             \
    return operation(__address, __value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); \
  }
#define __SMELT_HIP_SWAPS(T, Bits)                                                                 \
  __SMELT_HIP_ATOMIC T atomicExch(T* __address, T __value) {                                       \
    return __builtin_bit_cast(T, atomicExch((Bits*)__address, __builtin_bit_cast(Bits, __value))); \
  }                                                                                                \
  __SMELT_HIP_ATOMIC T atomicCAS(T* __address, T __expected, T __value) {                          \
    return __builtin_bit_cast(T, atomicCAS((Bits*)__address, __builtin_bit_cast(Bits, __expected), \
                                           __builtin_bit_cast(Bits, __value)));                    \
  }
#define __SMELT_HIP_EXTREME(name, T, isBetter)                                                  \
  __SMELT_HIP_ATOMIC T name(T* __address, T __value) {                                          \
    T __found = *(volatile T*)__address;                                                        \
    while (__value isBetter __found) {                                                          \
      const T __expected = __found;                                                             \
      __found = atomicCAS<0>(__address, __expected, __value);                                   \
      if (__found == __expected && __builtin_signbit(__found) == __builtin_signbit(__expected)) \
        break;                                                                                  \
    }                                                                                           \
    return __found;                                                                             \
  }
#define __SMELT_HIP_REAL(T, Bits)                                   \
  __SMELT_HIP_SWAPS(T, Bits)                                        \
  __SMELT_HIP_EXTREME(atomicMin, T, <)                              \
  __SMELT_HIP_EXTREME(atomicMax, T, >)                              \
  __SMELT_HIP_UPDATE(safeAtomicAdd, T, __scoped_atomic_fetch_add)   \
  __SMELT_HIP_UPDATE(unsafeAtomicAdd, T, __scoped_atomic_fetch_add) \
  __SMELT_HIP_ATOMIC T atomicSub(T* __address, T __value) { return atomicAdd(__address, -__value); }

__SMELT_HIP_REAL(float, unsigned)
__SMELT_HIP_REAL(double, unsigned long long)
__SMELT_HIP_SWAPS(unsigned long, unsigned long long)
__SMELT_HIP_UPDATE(atomicAdd, unsigned long, __scoped_atomic_fetch_add)
__SMELT_HIP_UPDATE(atomicSub, unsigned long, __scoped_atomic_fetch_sub)
__SMELT_HIP_UPDATE(atomicMin, unsigned long, __scoped_atomic_fetch_min)
__SMELT_HIP_UPDATE(atomicMax, unsigned long, __scoped_atomic_fetch_max)
__SMELT_HIP_UPDATE(atomicAnd, unsigned long, __scoped_atomic_fetch_and)
__SMELT_HIP_UPDATE(atomicOr, unsigned long, __scoped_atomic_fetch_or)
__SMELT_HIP_UPDATE(atomicXor, unsigned long, __scoped_atomic_fetch_xor)
__SMELT_HIP_UPDATE(atomicSub, unsigned long long, __scoped_atomic_fetch_sub)

#undef __SMELT_HIP_REAL
#undef __SMELT_HIP_EXTREME
#undef __SMELT_HIP_SWAPS
#undef __SMELT_HIP_UPDATE
#undef __SMELT_HIP_ATOMIC
