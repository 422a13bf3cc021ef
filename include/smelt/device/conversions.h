// Conversions between number types in each rounding mode, and reinterpretations of their bits.
#pragma once

#include "attributes.h"

#define __SMELT_REINTERPRET(name, To, From) \
  __SMELT_INLINE To name(From __x) { return __builtin_bit_cast(To, __x); }
__SMELT_REINTERPRET(__float_as_int, int, float)
__SMELT_REINTERPRET(__float_as_uint, unsigned, float)
__SMELT_REINTERPRET(__int_as_float, float, int)
__SMELT_REINTERPRET(__uint_as_float, float, unsigned)
__SMELT_REINTERPRET(__double_as_longlong, long long, double)
__SMELT_REINTERPRET(__longlong_as_double, double, long long)
#undef __SMELT_REINTERPRET

__SMELT_INLINE int __double2hiint(double __x) { return int(__double_as_longlong(__x) >> 32); }
__SMELT_INLINE int __double2loint(double __x) { return int(__double_as_longlong(__x)); }
__SMELT_INLINE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double((unsigned long long)unsigned(__high) << 32 | unsigned(__low));
}

// A cast to an integer saturates. NaN gives 0 from float to 32 bits, and else the top bit alone.
#define __SMELT_TO_INTEGER(name, To, From, rounded)                                             \
  __SMELT_INLINE To name(From __x) {                                                            \
    if (sizeof(To) + sizeof(From) > 8 && __x != __x) return (To)(1ull << (8 * sizeof(To) - 1)); \
    return (To)(rounded);                                                                       \
  }
#define __SMELT_TO_INTEGER_ROUNDED(name, To, From, f)             \
  __SMELT_TO_INTEGER(name##_rn, To, From, __builtin_rint##f(__x)) \
  __SMELT_TO_INTEGER(name##_rz, To, From, __x)                    \
  __SMELT_TO_INTEGER(name##_ru, To, From, __builtin_ceil##f(__x)) \
  __SMELT_TO_INTEGER(name##_rd, To, From, __builtin_floor##f(__x))
#define __SMELT_TO_INTEGERS(From, f)                             \
  __SMELT_TO_INTEGER_ROUNDED(__##From##2int, int, From, f)       \
  __SMELT_TO_INTEGER_ROUNDED(__##From##2uint, unsigned, From, f) \
  __SMELT_TO_INTEGER_ROUNDED(__##From##2ll, long long, From, f)  \
  __SMELT_TO_INTEGER_ROUNDED(__##From##2ull, unsigned long long, From, f)
__SMELT_TO_INTEGERS(float, f)
__SMELT_TO_INTEGERS(double, )
#undef __SMELT_TO_INTEGERS
#undef __SMELT_TO_INTEGER_ROUNDED
#undef __SMELT_TO_INTEGER

/// Applies `X(name, To, From)` to each conversion to a floating type that may be inexact.
#define __SMELT_INEXACT_CONVERSIONS(X)      \
  X(__int2float, float, int)                \
  X(__uint2float, float, unsigned)          \
  X(__ll2float, float, long long)           \
  X(__ull2float, float, unsigned long long) \
  X(__double2float, float, double)          \
  X(__ll2double, double, long long)         \
  X(__ull2double, double, unsigned long long)

#define __SMELT_TO_FLOATING(name, To, From)                 \
  __SMELT_INLINE To name##_rn(From __x) { return To(__x); } \
  __SMELT_LIBRARY To name##_rz(From);                       \
  __SMELT_LIBRARY To name##_ru(From);                       \
  __SMELT_LIBRARY To name##_rd(From);
__SMELT_INEXACT_CONVERSIONS(__SMELT_TO_FLOATING)
#undef __SMELT_TO_FLOATING

__SMELT_INLINE double __int2double_rn(int __x) { return __x; }
__SMELT_INLINE double __uint2double_rn(unsigned __x) { return __x; }
