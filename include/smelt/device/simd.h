// Intrinsics that treat a word as two halves or four bytes, and those for dynamic programming.
#pragma once

#include "../../vector_types.h"
#include "attributes.h"

#define __SMELT_UNARY(name)                   \
  __SMELT_LIBRARY unsigned name##2(unsigned); \
  __SMELT_LIBRARY unsigned name##4(unsigned);
#define __SMELT_BINARY(name)                            \
  __SMELT_LIBRARY unsigned name##2(unsigned, unsigned); \
  __SMELT_LIBRARY unsigned name##4(unsigned, unsigned);
#define __SMELT_BOTH_SIGNS(name) __SMELT_BINARY(name##s) __SMELT_BINARY(name##u)
#define __SMELT_COMPARISONS(name) \
  __SMELT_BINARY(name##eq)        \
  __SMELT_BINARY(name##ne)        \
  __SMELT_BOTH_SIGNS(name##ge)    \
  __SMELT_BOTH_SIGNS(name##gt)    \
  __SMELT_BOTH_SIGNS(name##le)    \
  __SMELT_BOTH_SIGNS(name##lt)

__SMELT_UNARY(__vabs)
__SMELT_UNARY(__vabsss)
__SMELT_UNARY(__vneg)
__SMELT_UNARY(__vnegss)
__SMELT_BINARY(__vadd)
__SMELT_BINARY(__vaddss)
__SMELT_BINARY(__vaddus)
__SMELT_BINARY(__vsub)
__SMELT_BINARY(__vsubss)
__SMELT_BINARY(__vsubus)
__SMELT_BINARY(__vhaddu)
__SMELT_BOTH_SIGNS(__vabsdiff)
__SMELT_BOTH_SIGNS(__vavg)
__SMELT_BOTH_SIGNS(__vmax)
__SMELT_BOTH_SIGNS(__vmin)
__SMELT_BOTH_SIGNS(__vsad)
__SMELT_COMPARISONS(__vcmp)
__SMELT_COMPARISONS(__vset)

#undef __SMELT_COMPARISONS
#undef __SMELT_BOTH_SIGNS
#undef __SMELT_BINARY
#undef __SMELT_UNARY

// Minima and maxima: of three values, of a sum and a value, and of two with a flag that says
// whether the first won. A name that ends in _relu raises a negative result to zero.
#define __SMELT_THREE_WAY(name)                                             \
  __SMELT_LIBRARY int name##_s32(int, int, int);                            \
  __SMELT_LIBRARY int name##_s32_relu(int, int, int);                       \
  __SMELT_LIBRARY unsigned name##_u32(unsigned, unsigned, unsigned);        \
  __SMELT_LIBRARY unsigned name##_s16x2(unsigned, unsigned, unsigned);      \
  __SMELT_LIBRARY unsigned name##_s16x2_relu(unsigned, unsigned, unsigned); \
  __SMELT_LIBRARY unsigned name##_u16x2(unsigned, unsigned, unsigned);
#define __SMELT_EXTREMES(name)                                                                 \
  __SMELT_THREE_WAY(__vi##name##3)                                                             \
  __SMELT_THREE_WAY(__viadd##name)                                                             \
  __SMELT_LIBRARY int __vi##name##_s32_relu(int, int);                                         \
  __SMELT_LIBRARY unsigned __vi##name##_s16x2_relu(unsigned, unsigned);                        \
  __SMELT_LIBRARY_WITH_POINTER int __vib##name##_s32(int, int, bool*);                         \
  __SMELT_LIBRARY_WITH_POINTER unsigned __vib##name##_u32(unsigned, unsigned, bool*);          \
  __SMELT_LIBRARY_WITH_POINTER unsigned __vib##name##_s16x2(unsigned, unsigned, bool*, bool*); \
  __SMELT_LIBRARY_WITH_POINTER unsigned __vib##name##_u16x2(unsigned, unsigned, bool*, bool*);
__SMELT_EXTREMES(min)
__SMELT_EXTREMES(max)
#undef __SMELT_EXTREMES
#undef __SMELT_THREE_WAY

#define __SMELT_DOT_PRODUCTS(T, Bytes, Halves)                                                \
  __SMELT_INLINE T __dp4a(Bytes __a, Bytes __b, T __sum) {                                    \
    return unsigned(__sum) + (__a.x * __b.x + __a.y * __b.y + __a.z * __b.z + __a.w * __b.w); \
  }                                                                                           \
  __SMELT_INLINE T __dp2a_lo(Halves __a, Bytes __b, T __sum) {                                \
    return unsigned(__sum) + (__a.x * __b.x + __a.y * __b.y);                                 \
  }                                                                                           \
  __SMELT_INLINE T __dp2a_hi(Halves __a, Bytes __b, T __sum) {                                \
    return unsigned(__sum) + (__a.x * __b.z + __a.y * __b.w);                                 \
  }                                                                                           \
  __SMELT_PACKED(__dp4a, T, Bytes, Bytes)                                                     \
  __SMELT_PACKED(__dp2a_lo, T, Halves, Bytes)                                                 \
  __SMELT_PACKED(__dp2a_hi, T, Halves, Bytes)
#define __SMELT_PACKED(name, T, A, B)                                           \
  __SMELT_INLINE T name(T __a, T __b, T __sum) {                                \
    return name(__builtin_bit_cast(A, __a), __builtin_bit_cast(B, __b), __sum); \
  }
__SMELT_DOT_PRODUCTS(int, char4, short2)
__SMELT_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef __SMELT_PACKED
#undef __SMELT_DOT_PRODUCTS
