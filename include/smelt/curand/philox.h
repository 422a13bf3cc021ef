// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): each four numbers are a hash of a counter.
#pragma once

#include <vector_functions.h>
#include "xorwow.h"

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr;
  uint4 output;
  uint2 key;
  unsigned int STATE;  ///< How many of `output` have been taken.
  int boxmuller_flag;
  int boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

__SMELT_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; round++) {
    const unsigned long long first = 0xd2511f53ULL * counter.x, second = 0xcd9e8d57ULL * counter.z;
    counter = make_uint4((unsigned int)(second >> 32) ^ counter.y ^ key.x, (unsigned int)second,
                         (unsigned int)(first >> 32) ^ counter.w ^ key.y, (unsigned int)first);
    key = make_uint2(key.x + 0x9e3779b9, key.y + 0xbb67ae85);
  }
  return counter;
}

namespace __smelt {

/// Adds to the two halves of the 128-bit counter.
__SMELT_RANDOM void __advancePhilox(curandStatePhilox4_32_10_t* __state, unsigned long long __low,
                                    unsigned long long __high) {
  const uint4 __old = __state->ctr;
  const unsigned long long __sum = __low + (__old.x | (unsigned long long)__old.y << 32);
  __high += (__old.z | (unsigned long long)__old.w << 32) + (__sum < __low);
  __state->ctr =
      make_uint4(unsigned(__sum), unsigned(__sum >> 32), unsigned(__high), unsigned(__high >> 32));
  __state->output = curand_Philox4x32_10(__state->ctr, __state->key);
}

}  // namespace __smelt

__SMELT_RANDOM unsigned int curand(curandStatePhilox4_32_10_t* state) {
  const uint4 held = state->output;
  const unsigned int taken = state->STATE;
  state->STATE = (taken + 1) % 4;
  if (taken == 3) __smelt::__advancePhilox(state, 1, 0);
  return taken == 0 ? held.x : taken == 1 ? held.y : taken == 2 ? held.z : held.w;
}

/// The next four numbers.
__SMELT_RANDOM uint4 curand4(curandStatePhilox4_32_10_t* state) {
  const uint4 held = state->output;
  __smelt::__advancePhilox(state, 1, 0);
  const uint4 next = state->output;
  return state->STATE == 0   ? held
         : state->STATE == 1 ? make_uint4(held.y, held.z, held.w, next.x)
         : state->STATE == 2 ? make_uint4(held.z, held.w, next.x, next.y)
                             : make_uint4(held.w, next.x, next.y, next.z);
}

__SMELT_RANDOM void skipahead(unsigned long long n, curandStatePhilox4_32_10_t* state) {
  const unsigned int taken = state->STATE + n % 4;
  state->STATE = taken % 4;
  __smelt::__advancePhilox(state, n / 4 + taken / 4, 0);
}

__SMELT_RANDOM void skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10_t* state) {
  __smelt::__advancePhilox(state, 0, n);
}

__SMELT_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandStatePhilox4_32_10_t* state) {
  *state = curandStatePhilox4_32_10_t();
  state->key = make_uint2((unsigned int)seed, (unsigned int)(seed >> 32));
  state->STATE = offset % 4;
  __smelt::__advancePhilox(state, offset / 4, subsequence);
}
