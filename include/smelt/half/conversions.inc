// Conversions, and the making and taking apart of pairs. See api.inc.

__SMELT_ANYWHERE unsigned short __SMELT_BITS(__SMELT_ONE __a) { return __SMELT_ONE::_Raw(__a).x; }
__SMELT_ANYWHERE __SMELT_ONE __SMELT_FROM_BITS(unsigned short __bits) {
  return __SMELT_ONE::_Raw{__bits};
}
__SMELT_ANYWHERE short __SMELT_NAME(__, _as_short)(__SMELT_ONE __a) {
  return short(__SMELT_BITS(__a));
}
__SMELT_ANYWHERE __SMELT_ONE __SMELT_NAME(__short_as_, )(short __bits) {
  return __SMELT_FROM_BITS((unsigned short)__bits);
}

namespace __smelt {

/// The value, in the type that arithmetic is done in.
#ifdef __CUDA_ARCH__
__SMELT_ANYWHERE __SMELT_NATIVE __number(__SMELT_ONE __a) {
  return __builtin_bit_cast(__SMELT_NATIVE, __a);
}
#else
__SMELT_ANYWHERE float __number(__SMELT_ONE __a) {
  return __SMELT_FORMAT::__widen(__SMELT_BITS(__a));
}
#endif

}  // namespace __smelt

__SMELT_ANYWHERE float __SMELT_WIDEN(__SMELT_ONE __a) { return float(__smelt::__number(__a)); }
#ifdef __SMELT_WITH_CONVERSIONS
__SMELT_ANYWHERE __SMELT_ONE::operator float() const { return __SMELT_WIDEN(*this); }
#endif

#define __SMELT_FROM(name, T, mode)                                                         \
  __SMELT_ANYWHERE __SMELT_ONE name(T __value) {                                            \
    return __SMELT_FROM_BITS(                                                               \
        __SMELT_FORMAT::__convert(__smelt::__oddFloat(__value), __smelt::_Rounding::mode)); \
  }
#define __SMELT_FROM_IN_EACH_MODE(before, T)       \
  __SMELT_FROM(__SMELT_NAME(before, _rn), T, __rn) \
  __SMELT_FROM(__SMELT_NAME(before, _rz), T, __rz) \
  __SMELT_FROM(__SMELT_NAME(before, _ru), T, __ru) \
  __SMELT_FROM(__SMELT_NAME(before, _rd), T, __rd)
#define __SMELT_TO(after, T, rounding)                            \
  __SMELT_ANYWHERE T __SMELT_NAME(__, after)(__SMELT_ONE __a) {   \
    return __smelt::__toInteger<T>(rounding(__SMELT_WIDEN(__a))); \
  }
#define __SMELT_INTEGER(name, T)               \
  __SMELT_FROM_IN_EACH_MODE(__##name##2, T)    \
  __SMELT_TO(2##name##_rn, T, __builtin_rintf) \
  __SMELT_TO(2##name##_rz, T, )                \
  __SMELT_TO(2##name##_ru, T, __builtin_ceilf) \
  __SMELT_TO(2##name##_rd, T, __builtin_floorf)

__SMELT_FROM(__SMELT_NARROW, float, __rn)
__SMELT_FROM(__SMELT_NAME(__double2, ), double, __rn)
__SMELT_FROM_IN_EACH_MODE(__float2, float)
__SMELT_INTEGER(short, short)
__SMELT_INTEGER(ushort, unsigned short)
__SMELT_INTEGER(int, int)
__SMELT_INTEGER(uint, unsigned)
__SMELT_INTEGER(ll, long long)
__SMELT_INTEGER(ull, unsigned long long)
__SMELT_TO(2char_rz, signed char, )
__SMELT_TO(2uchar_rz, unsigned char, )

#undef __SMELT_INTEGER
#undef __SMELT_TO
#undef __SMELT_FROM_IN_EACH_MODE
#undef __SMELT_FROM

// Pairs.

#define __SMELT_PAIR(name, low, high, ...) \
  __SMELT_ANYWHERE __SMELT_TWO name(__VA_ARGS__) { return __SMELT_TWO(low, high); }

__SMELT_PAIR(__SMELT_NAME(make_, 2), __a, __b, __SMELT_ONE __a, __SMELT_ONE __b)
__SMELT_PAIR(__SMELT_NAME(__halves2, 2), __a, __b, __SMELT_ONE __a, __SMELT_ONE __b)
__SMELT_PAIR(__SMELT_BOTH_LANES, __a, __a, __SMELT_ONE __a)
__SMELT_PAIR(__SMELT_NAME(__low2, 2), __a.x, __a.x, __SMELT_TWO __a)
__SMELT_PAIR(__SMELT_NAME(__high2, 2), __a.y, __a.y, __SMELT_TWO __a)
__SMELT_PAIR(__SMELT_NAME(__lows2, 2), __a.x, __b.x, __SMELT_TWO __a, __SMELT_TWO __b)
__SMELT_PAIR(__SMELT_NAME(__highs2, 2), __a.y, __b.y, __SMELT_TWO __a, __SMELT_TWO __b)
__SMELT_PAIR(__lowhigh2highlow, __a.y, __a.x, __SMELT_TWO __a)
__SMELT_PAIR(__SMELT_NAME(__float2, 2_rn), __SMELT_NARROW(__a), __SMELT_NARROW(__a), float __a)
__SMELT_PAIR(__SMELT_NAME(__floats2, 2_rn), __SMELT_NARROW(__a), __SMELT_NARROW(__b), float __a,
             float __b)
__SMELT_PAIR(__SMELT_NAME(__float22, 2_rn), __SMELT_NARROW(__a.x), __SMELT_NARROW(__a.y),
             float2 __a)

#undef __SMELT_PAIR

__SMELT_ANYWHERE __SMELT_ONE __SMELT_NAME(__low2, )(__SMELT_TWO __a) { return __a.x; }
__SMELT_ANYWHERE __SMELT_ONE __SMELT_NAME(__high2, )(__SMELT_TWO __a) { return __a.y; }
__SMELT_ANYWHERE float __low2float(__SMELT_TWO __a) { return __SMELT_WIDEN(__a.x); }
__SMELT_ANYWHERE float __high2float(__SMELT_TWO __a) { return __SMELT_WIDEN(__a.y); }
__SMELT_ANYWHERE float2 __SMELT_NAME(__, 22float2)(__SMELT_TWO __a) {
  return make_float2(__low2float(__a), __high2float(__a));
}
