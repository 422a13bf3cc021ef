// Warp intrinsics: votes, shuffles, matches and reductions.
#pragma once

#include "../primitives.h"
#include "attributes.h"

__SMELT_INLINE unsigned __activemask() { return __smelt_active_mask(); }
__SMELT_INLINE void __syncwarp(unsigned __mask = 0xffffffff) { __smelt_warp_barrier(__mask); }

// Votes.

__SMELT_INLINE unsigned __ballot_sync(unsigned __mask, int __predicate) {
  return __smelt_ballot(__mask, __predicate);
}
__SMELT_INLINE int __any_sync(unsigned __mask, int __predicate) {
  return __smelt_ballot(__mask, __predicate) != 0;
}
__SMELT_INLINE int __all_sync(unsigned __mask, int __predicate) {
  return __smelt_ballot(__mask, !__predicate) == 0;
}
__SMELT_INLINE int __uni_sync(unsigned __mask, int __predicate) {
  return __all_sync(__mask, __predicate) | __all_sync(__mask, !__predicate);
}
__SMELT_INLINE unsigned __ballot(int __vote) { return __ballot_sync(__activemask(), __vote); }
__SMELT_INLINE int __any(int __vote) { return __any_sync(__activemask(), __vote); }
__SMELT_INLINE int __all(int __vote) { return __all_sync(__activemask(), __vote); }

namespace __smelt {

__SMELT_INLINE unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }

// The lane that each kind of shuffle reads. Only five bits of an operand count, and a lane whose
// source lies outside its segment reads itself.

__SMELT_INLINE unsigned __laneAt(unsigned __index, int __width) {
  return (__lane() & -__width) | (__index & (__width - 1));
}
__SMELT_INLINE unsigned __laneAbove(unsigned __delta, int __width) {
  return (__lane() & (__width - 1)) >= __delta % 32 ? __lane() - __delta % 32 : __lane();
}
__SMELT_INLINE unsigned __laneUpToSegmentEnd(unsigned __source, int __width) {
  return __source <= (__lane() | (__width - 1)) ? __source : __lane();
}
__SMELT_INLINE unsigned __laneBelow(unsigned __delta, int __width) {
  return __laneUpToSegmentEnd(__lane() + __delta % 32, __width);
}
__SMELT_INLINE unsigned __laneAcross(unsigned __bits, int __width) {
  return __width == 32 ? __lane() ^ __bits % 32
                       : __laneUpToSegmentEnd(__lane() ^ __bits % 32, __width);
}

__SMELT_INLINE unsigned __read(unsigned __mask, unsigned __bits, unsigned __source) {
  return __smelt_shuffle(__mask, __bits, __source);
}
__SMELT_INLINE unsigned long long __read(unsigned __mask, unsigned long long __bits,
                                         unsigned __source) {
  unsigned long long __high = __smelt_shuffle(__mask, unsigned(__bits >> 32), __source);
  return __high << 32 | __smelt_shuffle(__mask, unsigned(__bits), __source);
}

/// Takes one round for each distinct value. Every lane runs every round.
template <class _Bits>
__SMELT_INLINE unsigned __matchAny(unsigned __mask, _Bits __bits) {
  unsigned __peers = 0;
  for (unsigned __left = __smelt_ballot(__mask, true); __left;) {
    bool __same = __bits == __read(__mask, __bits, __builtin_ctz(__left));
    unsigned __group = __smelt_ballot(__mask, __same);
    if (__same) __peers = __group;
    __left &= ~__group;
  }
  return __peers;
}

template <class _Bits>
__SMELT_INLINE unsigned __matchAll(unsigned __mask, _Bits __bits, int* __predicate) {
  unsigned __members = __smelt_ballot(__mask, true);
  *__predicate = __all_sync(__mask, __bits == __read(__mask, __bits, __builtin_ctz(__members)));
  return *__predicate ? __members : 0;
}

/// A whole warp reduces as a butterfly, any other set of lanes one member at a time.
template <class _Type, class _Combine>
__SMELT_INLINE _Type __reduce(unsigned __mask, _Type __value, _Combine __combine) {
  unsigned __members = __smelt_ballot(__mask, true);
  if (__members == 0xffffffff) {
    for (unsigned __step = 16; __step; __step /= 2)
      __value = __combine(__value, __smelt_shuffle(__mask, __value, __lane() ^ __step));
    return __value;
  }
  _Type __total = __smelt_shuffle(__mask, __value, __builtin_ctz(__members));
  while (__members &= __members - 1)
    __total = __combine(__total, __smelt_shuffle(__mask, __value, __builtin_ctz(__members)));
  return __total;
}

}  // namespace __smelt

// Shuffles and matches.

#define __SMELT_SHUFFLE(name, source, Operand, T, Bits)                                           \
  __SMELT_INLINE T name##_sync(unsigned __mask, T __value, Operand __operand, int __width = 32) { \
    return __builtin_bit_cast(T, __smelt::__read(__mask, __builtin_bit_cast(Bits, __value),       \
                                                 __smelt::source(__operand, __width)));           \
  }                                                                                               \
  __SMELT_INLINE T name(T __value, Operand __operand, int __width = 32) {                         \
    return name##_sync(__activemask(), __value, __operand, __width);                              \
  }
#define __SMELT_EXCHANGES(T, Bits)                                                         \
  __SMELT_SHUFFLE(__shfl, __laneAt, int, T, Bits)                                          \
  __SMELT_SHUFFLE(__shfl_up, __laneAbove, unsigned, T, Bits)                               \
  __SMELT_SHUFFLE(__shfl_down, __laneBelow, unsigned, T, Bits)                             \
  __SMELT_SHUFFLE(__shfl_xor, __laneAcross, int, T, Bits)                                  \
  __SMELT_INLINE unsigned __match_any_sync(unsigned __mask, T __value) {                   \
    return __smelt::__matchAny(__mask, __builtin_bit_cast(Bits, __value));                 \
  }                                                                                        \
  __SMELT_INLINE unsigned __match_all_sync(unsigned __mask, T __value, int* __predicate) { \
    return __smelt::__matchAll(__mask, __builtin_bit_cast(Bits, __value), __predicate);    \
  }

__SMELT_EXCHANGES(int, unsigned)
__SMELT_EXCHANGES(unsigned, unsigned)
__SMELT_EXCHANGES(float, unsigned)
__SMELT_EXCHANGES(long, unsigned long long)
__SMELT_EXCHANGES(unsigned long, unsigned long long)
__SMELT_EXCHANGES(long long, unsigned long long)
__SMELT_EXCHANGES(unsigned long long, unsigned long long)
__SMELT_EXCHANGES(double, unsigned long long)

#undef __SMELT_EXCHANGES
#undef __SMELT_SHUFFLE

// Reductions.

#define __SMELT_REDUCE(name, T, combined)                                                \
  __SMELT_INLINE T __reduce_##name##_sync(unsigned __mask, T __value) {                  \
    return __smelt::__reduce(__mask, __value, [](T __a, T __b) { return T(combined); }); \
  }

__SMELT_REDUCE(add, int, unsigned(__a) + unsigned(__b))
__SMELT_REDUCE(min, int, __a < __b ? __a : __b)
__SMELT_REDUCE(max, int, __a > __b ? __a : __b)
__SMELT_REDUCE(add, unsigned, __a + __b)
__SMELT_REDUCE(min, unsigned, __a < __b ? __a : __b)
__SMELT_REDUCE(max, unsigned, __a > __b ? __a : __b)
__SMELT_REDUCE(and, unsigned, __a& __b)
__SMELT_REDUCE(or, unsigned, __a | __b)
__SMELT_REDUCE(xor, unsigned, __a ^ __b)

#undef __SMELT_REDUCE
