// Integer and bit intrinsics.
#pragma once

#include "attributes.h"

__SMELT_INLINE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__SMELT_INLINE unsigned long long __brevll(unsigned long long __x) {
  return __builtin_bitreverse64(__x);
}
__SMELT_INLINE int __clz(int __x) { return __builtin_clzg(unsigned(__x), 32); }
__SMELT_INLINE int __clzll(long long __x) { return __builtin_clzg((unsigned long long)__x, 64); }
__SMELT_INLINE int __ffs(int __x) { return __builtin_ffs(__x); }
__SMELT_INLINE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__SMELT_INLINE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__SMELT_INLINE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }

/// The position of the `__offset`th set bit of `__mask`, counting from bit `__base`.
__SMELT_LIBRARY unsigned __fns(unsigned __mask, unsigned __base, int __offset);
__SMELT_LIBRARY unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __selector);

__SMELT_INLINE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__SMELT_INLINE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__SMELT_INLINE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__SMELT_INLINE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

__SMELT_INLINE int __mul24(int __x, int __y) {
  return unsigned(int(unsigned(__x) << 8) >> 8) * unsigned(int(unsigned(__y) << 8) >> 8);
}
__SMELT_INLINE unsigned __umul24(unsigned __x, unsigned __y) {
  return (__x & 0xffffff) * (__y & 0xffffff);
}
__SMELT_INLINE int __mulhi(int __x, int __y) { return int((long long)__x * __y >> 32); }
__SMELT_INLINE unsigned __umulhi(unsigned __x, unsigned __y) {
  return unsigned((unsigned long long)__x * __y >> 32);
}
__SMELT_INLINE long long __mul64hi(long long __x, long long __y) {
  return (long long)((__int128)__x * __y >> 64);
}
__SMELT_INLINE unsigned long long __umul64hi(unsigned long long __x, unsigned long long __y) {
  return (unsigned long long)((unsigned __int128)__x * __y >> 64);
}

#define __SMELT_BY_SIGN(T, halve, halveUp, sad)                                       \
  __SMELT_INLINE T halve(T __x, T __y) { return (__x & __y) + ((__x ^ __y) >> 1); }   \
  __SMELT_INLINE T halveUp(T __x, T __y) { return (__x | __y) - ((__x ^ __y) >> 1); } \
  __SMELT_INLINE unsigned sad(T __x, T __y, unsigned __sum) {                         \
    return __sum + (__x > __y ? unsigned(__x) - __y : unsigned(__y) - __x);           \
  }
__SMELT_BY_SIGN(int, __hadd, __rhadd, __sad)
__SMELT_BY_SIGN(unsigned, __uhadd, __urhadd, __usad)
#undef __SMELT_BY_SIGN

__SMELT_INLINE unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__SMELT_INLINE unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__SMELT_INLINE unsigned long long __nv_bswap64(unsigned long long __x) {
  return __builtin_bswap64(__x);
}
