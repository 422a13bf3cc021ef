// The standard headers that nvcc includes in every source, and the part of the C library that
// device code may call.
#pragma once

#ifdef __CUDA__
// This must precede <cmath>: a constexpr function there would otherwise count as device code too,
// and could not be overloaded.
#include <__clang_cuda_math_forward_declares.h>

// Clang's wrapper of <new> calls these, so they must precede every C++ header.
extern "C" {
__attribute__((device, nothrow, malloc)) void* malloc(__SIZE_TYPE__);
__attribute__((device, nothrow)) void free(void*);
}
#endif

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __APPLE__
// Programs use uint, ushort and ulong, which <stdlib.h> brings on Linux.
#include <sys/types.h>
typedef unsigned long ulong;
#endif

#include <cmath>
#include <cstdlib>
#include <new>
#include <utility>

#include "attributes.h"

#ifdef __CUDA__
extern "C" {
/// Clang turns a call of printf into one of vprintf, with the arguments packed in a buffer.
__attribute__((device)) int printf(const char*, ...);
__attribute__((device)) int vprintf(const char*, const char*);
__attribute__((device)) void __assertfail(const char* __message, const char* __file,
                                          unsigned __line, const char* __function,
                                          size_t __charSize);
}

/// What assert expands to on Linux and on macOS.
__SMELT_INLINE void __assert_fail(const char* __message, const char* __file, unsigned __line,
                                  const char* __function) {
  __assertfail(__message, __file, __line, __function, 1);
}
__SMELT_INLINE void __assert_rtn(const char* __function, const char* __file, int __line,
                                 const char* __message) {
  __assertfail(__message, __file, __line, __function, 1);
}

__SMELT_INLINE void* memcpy(void* __to, const void* __from, size_t __bytes) {
  return __builtin_memcpy(__to, __from, __bytes);
}
__SMELT_INLINE void* memset(void* __to, int __byte, size_t __bytes) {
  return __builtin_memset(__to, __byte, __bytes);
}

__SMELT_INLINE clock_t clock() { return __nvvm_read_ptx_sreg_clock(); }
__SMELT_INLINE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

__SMELT_INLINE __attribute__((noreturn)) void __trap() { __builtin_trap(); }
__SMELT_INLINE void __brkpt() { __builtin_trap(); }
#endif
