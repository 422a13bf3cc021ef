// What x86 code calls to round to `__bf16`. GCC's support library lacks these before version 13.
#pragma once

#include "format.h"

// The result is in the low bits of a float's register. Returning a `__bf16` would call the routine.
#define __SMELT_ROUND_TO_BF16(name, T)                                                  \
  extern "C" inline __attribute__((used, visibility("hidden"))) float name(T __x) {     \
    using namespace __smelt;                                                            \
    return __sameBits<float>(_BrainFormat::__narrow(__oddFloat(__x), _Rounding::__rn)); \
  }

__SMELT_ROUND_TO_BF16(__truncsfbf2, float)
__SMELT_ROUND_TO_BF16(__truncdfbf2, double)

#undef __SMELT_ROUND_TO_BF16
