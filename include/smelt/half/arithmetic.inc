// Arithmetic and its operators. See api.inc.

#ifdef __CUDA_ARCH__
#define __SMELT_RESULT(number) __builtin_bit_cast(__SMELT_ONE, __SMELT_NATIVE(number))
#define __SMELT_NEVER_FUSED _Pragma("clang fp contract(off)")
#else
// A float has more than twice the digits, so rounding twice does no harm.
#define __SMELT_RESULT(number) __SMELT_NARROW(number)
#define __SMELT_NEVER_FUSED
#endif

namespace __smelt {

/// Clamps to [0, 1]. NaN gives 0.
__SMELT_ANYWHERE __SMELT_ONE __saturate(__SMELT_ONE __a) {
  const unsigned __bits = __SMELT_BITS(__a);
  const unsigned __capped = __least(__bits, __SMELT_FORMAT::__one);
  return __SMELT_FROM_BITS((unsigned short)(__bits > __SMELT_FORMAT::__infinity ? 0 : __capped));
}

}  // namespace __smelt

#define __SMELT_BINARY(name, pairName, ...)                                            \
  __SMELT_OVERLOAD __SMELT_ONE name(__SMELT_ONE __a, __SMELT_ONE __b) { __VA_ARGS__; } \
  __SMELT_OVERLOAD __SMELT_TWO pairName(__SMELT_TWO __a, __SMELT_TWO __b) {            \
    return __SMELT_TWO(name<0>(__a.x, __b.x), name<0>(__a.y, __b.y));                  \
  }
#define __SMELT_COMPUTE(op) return __SMELT_RESULT(__smelt::__number(__a) op __smelt::__number(__b))
#define __SMELT_WITH_VARIANTS(name, op)                                          \
  __SMELT_BINARY(name, name##2, __SMELT_COMPUTE(op))                             \
  __SMELT_BINARY(name##_rn, name##2_rn, __SMELT_NEVER_FUSED __SMELT_COMPUTE(op)) \
  __SMELT_BINARY(name##_sat, name##2_sat, return __smelt::__saturate(name<0>(__a, __b)))

__SMELT_WITH_VARIANTS(__hadd, +)
__SMELT_WITH_VARIANTS(__hsub, -)
__SMELT_WITH_VARIANTS(__hmul, *)
__SMELT_BINARY(__hdiv, __h2div, __SMELT_COMPUTE(/))

#undef __SMELT_WITH_VARIANTS
#undef __SMELT_COMPUTE
#undef __SMELT_BINARY
#undef __SMELT_NEVER_FUSED
#undef __SMELT_RESULT

#define __SMELT_CHANGE_SIGN(name, change)                                 \
  __SMELT_OVERLOAD __SMELT_ONE name(__SMELT_ONE __a) {                    \
    return __SMELT_FROM_BITS((unsigned short)(__SMELT_BITS(__a) change)); \
  }                                                                       \
  __SMELT_OVERLOAD __SMELT_TWO name##2(__SMELT_TWO __a) {                 \
    return __SMELT_TWO(name<0>(__a.x), name<0>(__a.y));                   \
  }
__SMELT_CHANGE_SIGN(__hneg, ^0x8000)
__SMELT_CHANGE_SIGN(__habs, &0x7fff)
#undef __SMELT_CHANGE_SIGN

#define __SMELT_OPERATOR(T, op, assign, name)                                              \
  __SMELT_OVERLOAD T operator op(const T& __a, const T& __b) { return name<0>(__a, __b); } \
  __SMELT_OVERLOAD T& operator assign(T& __a, const T& __b) { return __a = name<0>(__a, __b); }
#define __SMELT_STEP(T, op, name, one)                                        \
  __SMELT_OVERLOAD T& operator op(T& __a) { return __a = name<0>(__a, one); } \
  __SMELT_OVERLOAD T operator op(T& __a, int) {                               \
    const T __old = __a;                                                      \
    __a = name<0>(__a, one);                                                  \
    return __old;                                                             \
  }
#define __SMELT_OPERATORS(T, two, one)                       \
  __SMELT_OPERATOR(T, +, +=, __hadd##two)                    \
  __SMELT_OPERATOR(T, -, -=, __hsub##two)                    \
  __SMELT_OPERATOR(T, *, *=, __hmul##two)                    \
  __SMELT_OPERATOR(T, /, /=, __h##two##div)                  \
  __SMELT_STEP(T, ++, __hadd##two, one)                      \
  __SMELT_STEP(T, --, __hsub##two, one)                      \
  __SMELT_OVERLOAD T operator+(const T& __a) { return __a; } \
  __SMELT_OVERLOAD T operator-(const T& __a) { return __hneg##two<0>(__a); }

#ifdef __SMELT_WITH_OPERATORS
__SMELT_OPERATORS(__SMELT_ONE, , __SMELT_FROM_BITS(__SMELT_FORMAT::__one))
#endif
#ifdef __SMELT_WITH_PAIR_OPERATORS
__SMELT_OPERATORS(__SMELT_TWO, 2, __SMELT_BOTH_LANES(__SMELT_FROM_BITS(__SMELT_FORMAT::__one)))
#endif

#undef __SMELT_OPERATORS
#undef __SMELT_STEP
#undef __SMELT_OPERATOR
