// Atomic functions, in the scope of a block, the device or the system. All are relaxed.
#pragma once

#include "../primitives.h"
#include "attributes.h"

#define __SMELT_UPDATE(name, T, operation, scope)                  \
  __SMELT_INLINE T name(T* __address, T __value) {                 \
    if (scope == __MEMORY_SCOPE_SYSTEM) __smelt_meet_host();       \
    return operation(__address, __value, __ATOMIC_RELAXED, scope); \
  }
#define __SMELT_COMPARE_AND_SWAP(name, T, scope)                                                 \
  __SMELT_INLINE T name(T* __address, T __expected, T __value) {                                 \
    if (scope == __MEMORY_SCOPE_SYSTEM) __smelt_meet_host();                                     \
    __scoped_atomic_compare_exchange_n(__address, &__expected, __value, false, __ATOMIC_RELAXED, \
                                       __ATOMIC_RELAXED, scope);                                 \
    return __expected;                                                                           \
  }
#define __SMELT_ORDER_AND_BITS(suffix, T, scope)                         \
  __SMELT_UPDATE(atomicMin##suffix, T, __scoped_atomic_fetch_min, scope) \
  __SMELT_UPDATE(atomicMax##suffix, T, __scoped_atomic_fetch_max, scope) \
  __SMELT_UPDATE(atomicAnd##suffix, T, __scoped_atomic_fetch_and, scope) \
  __SMELT_UPDATE(atomicOr##suffix, T, __scoped_atomic_fetch_or, scope)   \
  __SMELT_UPDATE(atomicXor##suffix, T, __scoped_atomic_fetch_xor, scope)
#define __SMELT_INTEGER(suffix, T, scope)                                  \
  __SMELT_ORDER_AND_BITS(suffix, T, scope)                                 \
  __SMELT_UPDATE(atomicAdd##suffix, T, __scoped_atomic_fetch_add, scope)   \
  __SMELT_UPDATE(atomicExch##suffix, T, __scoped_atomic_exchange_n, scope) \
  __SMELT_COMPARE_AND_SWAP(atomicCAS##suffix, T, scope)
#define __SMELT_ATOMICS(suffix, scope)                                                 \
  __SMELT_INTEGER(suffix, int, scope)                                                  \
  __SMELT_INTEGER(suffix, unsigned, scope)                                             \
  __SMELT_INTEGER(suffix, unsigned long long, scope)                                   \
  __SMELT_ORDER_AND_BITS(suffix, long long, scope)                                     \
  __SMELT_COMPARE_AND_SWAP(atomicCAS##suffix, unsigned short, scope)                   \
  __SMELT_UPDATE(atomicSub##suffix, int, __scoped_atomic_fetch_sub, scope)             \
  __SMELT_UPDATE(atomicSub##suffix, unsigned, __scoped_atomic_fetch_sub, scope)        \
  __SMELT_UPDATE(atomicInc##suffix, unsigned, __scoped_atomic_fetch_uinc, scope)       \
  __SMELT_UPDATE(atomicDec##suffix, unsigned, __scoped_atomic_fetch_udec, scope)       \
  __SMELT_UPDATE(atomicAdd##suffix, float, __scoped_atomic_fetch_add, scope)           \
  __SMELT_UPDATE(atomicAdd##suffix, double, __scoped_atomic_fetch_add, scope)          \
  __SMELT_INLINE float atomicExch##suffix(float* __address, float __value) {           \
    return __builtin_bit_cast(                                                         \
        float, atomicExch##suffix((int*)__address, __builtin_bit_cast(int, __value))); \
  }

__SMELT_ATOMICS(, __MEMORY_SCOPE_DEVICE)
__SMELT_ATOMICS(_block, __MEMORY_SCOPE_WRKGRP)
__SMELT_ATOMICS(_system, __MEMORY_SCOPE_SYSTEM)

#undef __SMELT_ATOMICS
#undef __SMELT_INTEGER
#undef __SMELT_ORDER_AND_BITS
#undef __SMELT_COMPARE_AND_SWAP
#undef __SMELT_UPDATE
