// Copies from global to shared memory. They finish at once, so there is nothing to wait for.
#pragma once

#include "cuda_runtime.h"

#ifdef __CUDA__
/// `__bytes` is 4, 8 or 16, and both pointers are aligned to it. The last `__zeros` are not read.
__SMELT_INLINE void __pipeline_memcpy_async(void* __to, const void* __from, size_t __bytes,
                                            size_t __zeros = 0) {
  const size_t __given = __bytes - __zeros;
  for (size_t __word = 0; __word < __bytes / 4; __word++) {
    ((unsigned*)__to)[__word] = __word < __given / 4 ? ((const unsigned*)__from)[__word] : 0;
  }
  for (size_t __byte = __given / 4 * 4; __byte < __given; __byte++) {
    ((char*)__to)[__byte] = ((const char*)__from)[__byte];
  }
}
__SMELT_INLINE void __pipeline_commit() {}
__SMELT_INLINE void __pipeline_wait_prior(size_t) {}
#endif
