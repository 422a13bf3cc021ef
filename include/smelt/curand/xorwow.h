// Marsaglia's XORWOW (2003): five words of shifts and xors, plus a counter.
#pragma once

#include <host_defines.h>

#define __SMELT_RANDOM __host__ __device__ inline

typedef struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag;
  int boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

namespace __smelt {

enum { __xorwowIncrement = 362437, __xorwowWords = 5 };

__SMELT_RANDOM void __stepXorwow(unsigned (&__v)[__xorwowWords]) {
  const unsigned __t = __v[0] ^ __v[0] >> 2;
  for (int __i = 0; __i < 4; __i++) __v[__i] = __v[__i + 1];
  __v[4] ^= __v[4] << 4 ^ __t ^ __t << 1;
}

/// A step is linear over GF(2), so n steps are x^n modulo its characteristic polynomial. This holds
/// such a remainder, lowest power first.
struct _XorwowJump {
  unsigned __terms[__xorwowWords];

  /// The polynomial's value at `__step`, applied to `__v`.
  template <class _Step>
  __SMELT_RANDOM void __apply(unsigned (&__v)[__xorwowWords], _Step __step) const {
    unsigned __sum[__xorwowWords] = {};
    _XorwowJump __left = *this;
    for (int __word = 0; __word < __xorwowWords; __word++) {
      for (int __bit = 0; __bit < 32; __bit++) {
        const unsigned __mask = 0U - (__left.__terms[0] >> __bit & 1);
        for (int __i = 0; __i < __xorwowWords; __i++) __sum[__i] ^= __v[__i] & __mask;
        __step(__v);
      }
      for (int __i = 0; __i < 4; __i++) __left.__terms[__i] = __left.__terms[__i + 1];
    }
    for (int __i = 0; __i < __xorwowWords; __i++) __v[__i] = __sum[__i];
  }
};

struct _StepState {
  __SMELT_RANDOM void operator()(unsigned (&__v)[__xorwowWords]) const { __stepXorwow(__v); }
};

struct _MultiplyByX {
  __SMELT_RANDOM void operator()(unsigned (&__v)[__xorwowWords]) const {
    // The characteristic polynomial but for x^160, by Berlekamp-Massey on any bit of the output.
    const unsigned __modulus[] = {0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e};
    const unsigned __mask = 0U - (__v[4] >> 31);
    for (int __i = 4; __i >= 0; __i--)
      __v[__i] = (__v[__i] << 1 | (__i > 0 ? __v[__i - 1] >> 31 : 0)) ^ (__modulus[__i] & __mask);
  }
};

__SMELT_RANDOM void __jumpXorwow(curandState* __state, _XorwowJump __jump,
                                 unsigned long long __times) {
  for (; __times != 0; __times >>= 1) {
    if (__times & 1) __jump.__apply(__state->v, _StepState());
    if (__times > 1) _XorwowJump(__jump).__apply(__jump.__terms, _MultiplyByX());
  }
}

}  // namespace __smelt

__SMELT_RANDOM unsigned int curand(curandState* state) {
  __smelt::__stepXorwow(state->v);
  state->d += __smelt::__xorwowIncrement;
  return state->v[4] + state->d;
}

__SMELT_RANDOM void skipahead(unsigned long long n, curandState* state) {
  const __smelt::_XorwowJump oneStep = {{2}};
  __smelt::__jumpXorwow(state, oneStep, n);
  state->d += __smelt::__xorwowIncrement * (unsigned int)n;
}

/// A sequence has 2^67 numbers, which brings the counter back to where it was.
__SMELT_RANDOM void skipahead_sequence(unsigned long long n, curandState* state) {
  const __smelt::_XorwowJump oneSequence = {
      {0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}};
  __smelt::__jumpXorwow(state, oneSequence, n);
}

__SMELT_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                unsigned long long offset, curandState* state) {
  // Marsaglia's starting values, stirred by the seed so as to give cuRAND's streams.
  const unsigned int low = ((unsigned int)seed ^ 0xaad26b49) * 1099087573U;
  const unsigned int high = ((unsigned int)(seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
  curandState fresh = {
      6615241 + low + high,
      {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
      0,
      0,
      0,
      0};
  skipahead_sequence(subsequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}
