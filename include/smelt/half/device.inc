// What only device code may call. __ldg and the cache hints take any type already. See api.inc.

// Fused multiply-add.

#define __SMELT_FMA(suffix, ...)                                                        \
  __SMELT_DEVICE_OVERLOAD __SMELT_ONE __hfma##suffix(__SMELT_ONE __a, __SMELT_ONE __b,  \
                                                     __SMELT_ONE __c) {                 \
    return __VA_ARGS__;                                                                 \
  }                                                                                     \
  __SMELT_DEVICE_OVERLOAD __SMELT_TWO __hfma2##suffix(__SMELT_TWO __a, __SMELT_TWO __b, \
                                                      __SMELT_TWO __c) {                \
    return __SMELT_TWO(__hfma##suffix<0>(__a.x, __b.x, __c.x),                          \
                       __hfma##suffix<0>(__a.y, __b.y, __c.y));                         \
  }
#define __SMELT_AS_NATIVE(a) __builtin_bit_cast(__SMELT_NATIVE, a)

__SMELT_FMA(, __builtin_bit_cast(__SMELT_ONE, __builtin_elementwise_fma(__SMELT_AS_NATIVE(__a),
                                                                        __SMELT_AS_NATIVE(__b),
                                                                        __SMELT_AS_NATIVE(__c))))
__SMELT_FMA(_sat, __smelt::__saturate(__hfma<0>(__a, __b, __c)))
__SMELT_FMA(_relu, __hmax_nan<0>(__hfma<0>(__a, __b, __c), __SMELT_FROM_BITS(0)))

#undef __SMELT_FMA

__SMELT_DEVICE_OVERLOAD __SMELT_TWO __hcmadd(__SMELT_TWO __a, __SMELT_TWO __b, __SMELT_TWO __c) {
  const __SMELT_TWO __partial = __hfma2<0>(__SMELT_TWO(__a.x, __a.x), __b, __c);
  return __hfma2<0>(__SMELT_TWO(__hneg<0>(__a.y), __a.y), __lowhigh2highlow(__b), __partial);
}

// Math functions: the accurate ones of float, rounded again.

#define __SMELT_MATH(name, function)                              \
  __SMELT_DEVICE_OVERLOAD __SMELT_ONE h##name(__SMELT_ONE __a) {  \
    return __SMELT_NARROW(function(__SMELT_WIDEN(__a)));          \
  }                                                               \
  __SMELT_DEVICE_OVERLOAD __SMELT_TWO h2##name(__SMELT_TWO __a) { \
    return __SMELT_TWO(h##name<0>(__a.x), h##name<0>(__a.y));     \
  }

__SMELT_MATH(floor, __builtin_floorf)
__SMELT_MATH(ceil, __builtin_ceilf)
__SMELT_MATH(trunc, __builtin_truncf)
__SMELT_MATH(rint, __builtin_rintf)
__SMELT_MATH(rcp, __frcp_rn)
__SMELT_MATH(sqrt, __fsqrt_rn)
__SMELT_MATH(rsqrt, __nv_rsqrtf)
__SMELT_MATH(exp, __nv_expf)
__SMELT_MATH(exp2, __nv_exp2f)
__SMELT_MATH(exp10, __nv_exp10f)
__SMELT_MATH(log, __nv_logf)
__SMELT_MATH(log2, __nv_log2f)
__SMELT_MATH(log10, __nv_log10f)
__SMELT_MATH(sin, __nv_sinf)
__SMELT_MATH(cos, __nv_cosf)
__SMELT_MATH(tanh, __nv_tanhf)
__SMELT_MATH(tanh_approx, __nv_tanhf)

#undef __SMELT_MATH

// Shuffles.

#define __SMELT_SHUFFLE(name, Operand, T, Bits)                                          \
  __SMELT_DEVICE_OVERLOAD T name##_sync(unsigned __mask, T __value, Operand __operand,   \
                                        int __width = 32) {                              \
    const unsigned __word = __builtin_bit_cast(Bits, __value);                           \
    return __builtin_bit_cast(T, (Bits)name##_sync(__mask, __word, __operand, __width)); \
  }                                                                                      \
  __SMELT_DEVICE_OVERLOAD T name(T __value, Operand __operand, int __width = 32) {       \
    return name##_sync<0>(__activemask(), __value, __operand, __width);                  \
  }
#define __SMELT_SHUFFLES(T, Bits)                 \
  __SMELT_SHUFFLE(__shfl, int, T, Bits)           \
  __SMELT_SHUFFLE(__shfl_up, unsigned, T, Bits)   \
  __SMELT_SHUFFLE(__shfl_down, unsigned, T, Bits) \
  __SMELT_SHUFFLE(__shfl_xor, int, T, Bits)

__SMELT_SHUFFLES(__SMELT_ONE, unsigned short)
__SMELT_SHUFFLES(__SMELT_TWO, unsigned)

#undef __SMELT_SHUFFLES
#undef __SMELT_SHUFFLE

// Atomics.

__SMELT_DEVICE_OVERLOAD __SMELT_ONE atomicAdd(__SMELT_ONE* __address, __SMELT_ONE __value) {
  return __builtin_bit_cast(
      __SMELT_ONE, __scoped_atomic_fetch_add((__SMELT_NATIVE*)__address, __SMELT_AS_NATIVE(__value),
                                             __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
}

__SMELT_DEVICE_OVERLOAD __SMELT_TWO atomicAdd(__SMELT_TWO* __address, __SMELT_TWO __value) {
  unsigned* const __word = (unsigned*)__address;
  unsigned __found = *__word, __expected;
  do {
    __expected = __found;
    const __SMELT_TWO __sum = __hadd2_rn<0>(__builtin_bit_cast(__SMELT_TWO, __expected), __value);
    __found = atomicCAS(__word, __expected, __builtin_bit_cast(unsigned, __sum));
  } while (__found != __expected);
  return __builtin_bit_cast(__SMELT_TWO, __found);
}

#undef __SMELT_AS_NATIVE
