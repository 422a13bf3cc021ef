// From random bits to uniform and normal numbers.
#pragma once

#include <math.h>

#include "philox.h"

namespace __smelt {

#define __SMELT_2_TO_MINUS_32 (1.0 / 4294967296.0)

/// In (0, 1].
__SMELT_RANDOM float __uniform(unsigned __bits) {
  return float(__bits) * float(__SMELT_2_TO_MINUS_32) + float(__SMELT_2_TO_MINUS_32 / 2);
}

__SMELT_RANDOM double __uniformDouble(unsigned __bits) {
  return __bits * __SMELT_2_TO_MINUS_32 + __SMELT_2_TO_MINUS_32;
}

__SMELT_RANDOM double __uniformDouble(unsigned __low, unsigned __high) {
  const double __unit = __SMELT_2_TO_MINUS_32 / (1 << 21);
  return double(__low ^ (unsigned long long)__high << 21) * __unit + __unit / 2;
}

/// The Box-Muller transform.
__SMELT_RANDOM float2 __normalPair(unsigned __radiusBits, unsigned __angleBits) {
  const float __radius = sqrtf(-2.0f * logf(__uniform(__radiusBits)));
  const float __unit = float(__SMELT_2_TO_MINUS_32) * 6.2831855f;
  const float __angle = float(__angleBits) * __unit + __unit / 2;
  return make_float2(__radius * sinf(__angle), __radius * cosf(__angle));
}

__SMELT_RANDOM double2 __normalPair(uint4 __bits) {
  const double __radius = sqrt(-2.0 * log(__uniformDouble(__bits.x, __bits.y)));
  const double __halfTurns = 2 * __uniformDouble(__bits.z, __bits.w);
#ifdef __CUDA_ARCH__
  double __sine, __cosine;
  sincospi(__halfTurns, &__sine, &__cosine);
#else
  const double __sine = sin(__halfTurns * M_PI), __cosine = cos(__halfTurns * M_PI);
#endif
  return make_double2(__radius * __sine, __radius * __cosine);
}

#undef __SMELT_2_TO_MINUS_32

/// `_Result`, for the states that have the distributions.
template <class _State, class _Result>
struct _IfRandom {};
template <class _Result>
struct _IfRandom<curandState, _Result> {
  typedef _Result type;
};
template <class _Result>
struct _IfRandom<curandStatePhilox4_32_10_t, _Result> {
  typedef _Result type;
};

__SMELT_RANDOM uint4 __nextFour(curandStatePhilox4_32_10_t* __state) { return curand4(__state); }
__SMELT_RANDOM uint4 __nextFour(curandState* __state) {
  const uint4 __bits = {curand(__state), curand(__state), curand(__state), curand(__state)};
  return __bits;
}

}  // namespace __smelt
