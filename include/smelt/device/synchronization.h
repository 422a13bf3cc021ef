// Block barriers that also vote, and memory fences. __syncthreads itself is built into Clang.
#pragma once

#include "../primitives.h"
#include "attributes.h"

/// The word only ever grows, so no thread has to reset it, and any thread may have exited. It
/// changes between the two barriers alone, and is read outside them.
__attribute__((device, always_inline, nodebug)) inline int __syncthreads_count(int __predicate) {
  static __attribute__((shared)) unsigned __votes;
  unsigned __before = __votes;
  __smelt_barrier();
  if (__predicate) __scoped_atomic_fetch_add(&__votes, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __smelt_barrier();
  return int(__votes - __before);
}
__SMELT_INLINE int __syncthreads_or(int __predicate) {
  return __syncthreads_count(__predicate) != 0;
}
__SMELT_INLINE int __syncthreads_and(int __predicate) {
  return __syncthreads_count(!__predicate) == 0;
}

__SMELT_INLINE void __threadfence_block() { __nvvm_membar_cta(); }
__SMELT_INLINE void __threadfence() { __nvvm_membar_gl(); }
__SMELT_INLINE void __threadfence_system() { __nvvm_membar_sys(); }

/// CUDA allows a sleep to take no time. The fence keeps a polling loop reading memory.
__SMELT_INLINE void __nanosleep(unsigned) { __nvvm_membar_cta(); }
