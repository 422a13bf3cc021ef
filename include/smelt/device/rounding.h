// Arithmetic in a named rounding mode. None of it is fused with a neighbour, or relaxed by a flag.
#pragma once

#include "attributes.h"

#define __SMELT_ARITHMETIC(mode)                                 \
  __SMELT_LIBRARY float __fadd_##mode(float, float);             \
  __SMELT_LIBRARY float __fsub_##mode(float, float);             \
  __SMELT_LIBRARY float __fmul_##mode(float, float);             \
  __SMELT_LIBRARY float __fdiv_##mode(float, float);             \
  __SMELT_LIBRARY float __frcp_##mode(float);                    \
  __SMELT_LIBRARY float __fsqrt_##mode(float);                   \
  __SMELT_LIBRARY float __fmaf_##mode(float, float, float);      \
  __SMELT_LIBRARY float __fmaf_ieee_##mode(float, float, float); \
  __SMELT_LIBRARY double __dadd_##mode(double, double);          \
  __SMELT_LIBRARY double __dsub_##mode(double, double);          \
  __SMELT_LIBRARY double __dmul_##mode(double, double);          \
  __SMELT_LIBRARY double __ddiv_##mode(double, double);          \
  __SMELT_LIBRARY double __drcp_##mode(double);                  \
  __SMELT_LIBRARY double __dsqrt_##mode(double);                 \
  __SMELT_LIBRARY double __fma_##mode(double, double, double);
__SMELT_ROUNDING_MODES(__SMELT_ARITHMETIC)
#undef __SMELT_ARITHMETIC

__SMELT_LIBRARY float __frsqrt_rn(float);
