// min and max for host and device code. Mixed signedness compares as unsigned, as in C.
#pragma once

#define __SMELT_ANYWHERE static __inline__ __attribute__((host, device, always_inline, nodebug))
#define __SMELT_NAMED(minimum, maximum, Result, A, B, lesser, greater)                       \
  __SMELT_ANYWHERE Result minimum(A __a, B __b) { return lesser((Result)__a, (Result)__b); } \
  __SMELT_ANYWHERE Result maximum(A __a, B __b) { return greater((Result)__a, (Result)__b); }
#define __SMELT_INTEGER(minimum, maximum, Result, A, B)                    \
  __SMELT_NAMED(minimum, maximum, Result, A, B, __builtin_elementwise_min, \
                __builtin_elementwise_max)
#define __SMELT_BOTH_SIGNS(T)                          \
  __SMELT_INTEGER(min, max, T, T, T)                   \
  __SMELT_INTEGER(min, max, unsigned T, unsigned T, T) \
  __SMELT_INTEGER(min, max, unsigned T, T, unsigned T) \
  __SMELT_INTEGER(min, max, unsigned T, unsigned T, unsigned T)

__SMELT_BOTH_SIGNS(int)
__SMELT_BOTH_SIGNS(long)
__SMELT_BOTH_SIGNS(long long)
__SMELT_INTEGER(umin, umax, unsigned, unsigned, unsigned)
__SMELT_INTEGER(llmin, llmax, long long, long long, long long)
__SMELT_INTEGER(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
__SMELT_NAMED(min, max, float, float, float, __builtin_fminf, __builtin_fmaxf)
__SMELT_NAMED(min, max, double, double, double, __builtin_fmin, __builtin_fmax)
__SMELT_NAMED(min, max, double, float, double, __builtin_fmin, __builtin_fmax)
__SMELT_NAMED(min, max, double, double, float, __builtin_fmin, __builtin_fmax)

#undef __SMELT_BOTH_SIGNS
#undef __SMELT_INTEGER
#undef __SMELT_NAMED
#undef __SMELT_ANYWHERE
