// cuRAND's device API, for the XORWOW and Philox generators. It works in host code too.
#pragma once

// Programs test this name to learn whether the states are declared.
#define CURAND_KERNEL_H_

#include "curand.h"
#include "smelt/curand/shapes.h"

#define __SMELT_FOR_ANY_STATE(Result) \
  template <class State>              \
  __SMELT_RANDOM typename __smelt::_IfRandom<State, Result>::type

__SMELT_FOR_ANY_STATE(float) curand_uniform(State* state) {
  return __smelt::__uniform(curand(state));
}

__SMELT_RANDOM double curand_uniform_double(curandState* state) {
  const unsigned int low = curand(state);
  return __smelt::__uniformDouble(low, curand(state));
}

__SMELT_RANDOM double curand_uniform_double(curandStatePhilox4_32_10_t* state) {
  return __smelt::__uniformDouble(curand(state));
}

__SMELT_FOR_ANY_STATE(float2) curand_normal2(State* state) {
  const unsigned int first = curand(state);
  return __smelt::__normalPair(first, curand(state));
}

__SMELT_FOR_ANY_STATE(double2) curand_normal2_double(State* state) {
  return __smelt::__normalPair(__smelt::__nextFour(state));
}

__SMELT_FOR_ANY_STATE(float2) curand_log_normal2(State* state, float mean, float stddev) {
  const float2 pair = curand_normal2(state);
  return make_float2(expf(mean + stddev * pair.x), expf(mean + stddev * pair.y));
}

__SMELT_FOR_ANY_STATE(double2) curand_log_normal2_double(State* state, double mean, double stddev) {
  const double2 pair = curand_normal2_double(state);
  return make_double2(exp(mean + stddev * pair.x), exp(mean + stddev * pair.y));
}

namespace __smelt {

enum _Spare { __noSpare, __spareNormal, __spareLogNormal };

/// Numbers are made in pairs, and the second is kept for the next call, if that is of the same
/// kind.
template <class _Real, class _Make>
__SMELT_RANDOM _Real __oneOfPair(_Spare __kind, int& __kept, _Real& __spare, _Make __make) {
  __kept = __kept == __kind ? __noSpare : __kind;
  if (__kept == __noSpare) return __spare;
  const auto __pair = __make();
  __spare = __pair.y;
  return __pair.x;
}

/// Knuth's method: counts uniform factors until their product falls below exp(-mean).
template <class _State>
__SMELT_RANDOM unsigned __poissonByProducts(_State* __state, float __mean) {
  unsigned __count = 0;
  for (float __product = expf(__mean); (__product *= curand_uniform(__state)) > 1;) __count++;
  return __count;
}

}  // namespace __smelt

__SMELT_FOR_ANY_STATE(float) curand_normal(State* state) {
  return __smelt::__oneOfPair(__smelt::__spareNormal, state->boxmuller_flag, state->boxmuller_extra,
                              [=] { return curand_normal2(state); });
}

__SMELT_FOR_ANY_STATE(double) curand_normal_double(State* state) {
  return __smelt::__oneOfPair(__smelt::__spareNormal, state->boxmuller_flag_double,
                              state->boxmuller_extra_double,
                              [=] { return curand_normal2_double(state); });
}

__SMELT_FOR_ANY_STATE(float) curand_log_normal(State* state, float mean, float stddev) {
  return __smelt::__oneOfPair(__smelt::__spareLogNormal, state->boxmuller_flag,
                              state->boxmuller_extra,
                              [=] { return curand_log_normal2(state, mean, stddev); });
}

__SMELT_FOR_ANY_STATE(double) curand_log_normal_double(State* state, double mean, double stddev) {
  return __smelt::__oneOfPair(__smelt::__spareLogNormal, state->boxmuller_flag_double,
                              state->boxmuller_extra_double,
                              [=] { return curand_log_normal2_double(state, mean, stddev); });
}

__SMELT_FOR_ANY_STATE(unsigned int) curand_poisson(State* state, double lambda) {
  if (lambda > 4000)
    return (unsigned int)(sqrt(lambda) * curand_normal_double(state) + lambda + 0.5);
  // A sum of Poisson numbers is one too, and a float holds exp(64).
  const int parts = int(lambda / 64) + 1;
  unsigned int count = 0;
  for (int i = 0; i < parts; i++)
    count += __smelt::__poissonByProducts(state, float(lambda / parts));
  return count;
}

#undef __SMELT_FOR_ANY_STATE

// Philox alone gives four at a time.

__SMELT_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10_t* state) {
  const uint4 bits = curand4(state);
  return make_float4(__smelt::__uniform(bits.x), __smelt::__uniform(bits.y),
                     __smelt::__uniform(bits.z), __smelt::__uniform(bits.w));
}

__SMELT_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10_t* state) {
  const uint4 bits = curand4(state);
  return make_double2(__smelt::__uniformDouble(bits.x, bits.y),
                      __smelt::__uniformDouble(bits.z, bits.w));
}

__SMELT_RANDOM float4 curand_normal4(curandStatePhilox4_32_10_t* state) {
  const uint4 bits = curand4(state);
  const float2 first = __smelt::__normalPair(bits.x, bits.y);
  const float2 second = __smelt::__normalPair(bits.z, bits.w);
  return make_float4(first.x, first.y, second.x, second.y);
}

__SMELT_RANDOM float4 curand_log_normal4(curandStatePhilox4_32_10_t* state, float mean,
                                         float stddev) {
  const float4 normal = curand_normal4(state);
  return make_float4(expf(mean + stddev * normal.x), expf(mean + stddev * normal.y),
                     expf(mean + stddev * normal.z), expf(mean + stddev * normal.w));
}

__SMELT_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10_t* state, double lambda) {
  const uint4 counts = {curand_poisson(state, lambda), curand_poisson(state, lambda),
                        curand_poisson(state, lambda), curand_poisson(state, lambda)};
  return counts;
}
