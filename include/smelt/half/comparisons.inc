// Comparisons, minima and maxima. They work on the bits, which is cheaper than to widen them. See
// api.inc.

#define __SMELT_RANK(a) __SMELT_FORMAT::__rank(__SMELT_BITS(a))
#define __SMELT_TRUTH(test) __SMELT_FROM_BITS((test) ? unsigned(__SMELT_FORMAT::__one) : 0)

__SMELT_OVERLOAD bool __hisnan(__SMELT_ONE __a) {
  return __SMELT_FORMAT::__isNan(__SMELT_BITS(__a));
}
__SMELT_OVERLOAD __SMELT_TWO __hisnan2(__SMELT_TWO __a) {
  return __SMELT_TWO(__SMELT_TRUTH(__hisnan<0>(__a.x)), __SMELT_TRUTH(__hisnan<0>(__a.y)));
}
__SMELT_OVERLOAD int __hisinf(__SMELT_ONE __a) {
  const int __infinity = __SMELT_FORMAT::__infinity;
  return (__SMELT_RANK(__a) == __infinity) - (__SMELT_RANK(__a) == -__infinity);
}

#define __SMELT_TEST(name, op, ifUnordered)                                       \
  __SMELT_OVERLOAD bool __h##name(__SMELT_ONE __a, __SMELT_ONE __b) {             \
    if (__hisnan<0>(__a) || __hisnan<0>(__b)) return ifUnordered;                 \
    return __SMELT_RANK(__a) op __SMELT_RANK(__b);                                \
  }                                                                               \
  __SMELT_OVERLOAD unsigned __h##name##2_mask(__SMELT_TWO __a, __SMELT_TWO __b) { \
    return (__h##name<0>(__a.x, __b.x) ? 0xffffU : 0) |                           \
           (__h##name<0>(__a.y, __b.y) ? 0xffff0000 : 0);                         \
  }                                                                               \
  __SMELT_OVERLOAD __SMELT_TWO __h##name##2(__SMELT_TWO __a, __SMELT_TWO __b) {   \
    const unsigned __mask = __h##name##2_mask < 0 > (__a, __b);                   \
    return __SMELT_TWO(__SMELT_TRUTH(__mask & 1), __SMELT_TRUTH(__mask >> 31));   \
  }                                                                               \
  __SMELT_OVERLOAD bool __hb##name##2(__SMELT_TWO __a, __SMELT_TWO __b) {         \
    return __h##name##2_mask < 0 > (__a, __b) == 0xffffffff;                      \
  }
#define __SMELT_TESTS(name, op) __SMELT_TEST(name, op, false) __SMELT_TEST(name##u, op, true)

__SMELT_TESTS(eq, ==)
__SMELT_TESTS(ne, !=)
__SMELT_TESTS(lt, <)
__SMELT_TESTS(le, <=)
__SMELT_TESTS(gt, >)
__SMELT_TESTS(ge, >=)

#undef __SMELT_TESTS
#undef __SMELT_TEST

// Here -0 is less than +0, so a negative number's rank goes down by one.
#define __SMELT_EXTREME(name, op)                                                              \
  __SMELT_OVERLOAD __SMELT_ONE name##_nan(__SMELT_ONE __a, __SMELT_ONE __b) {                  \
    if (__hisnan<0>(__a) || __hisnan<0>(__b)) return __SMELT_FROM_BITS(__SMELT_FORMAT::__nan); \
    const int __first = __SMELT_RANK(__a) - (__SMELT_BITS(__a) >> 15);                         \
    const int __second = __SMELT_RANK(__b) - (__SMELT_BITS(__b) >> 15);                        \
    return __first op __second ? __a : __b;                                                    \
  }                                                                                            \
  __SMELT_OVERLOAD __SMELT_ONE name(__SMELT_ONE __a, __SMELT_ONE __b) {                        \
    return name##_nan<0>(__hisnan<0>(__a) ? __b : __a, __hisnan<0>(__b) ? __a : __b);          \
  }                                                                                            \
  __SMELT_OVERLOAD __SMELT_TWO name##2_nan(__SMELT_TWO __a, __SMELT_TWO __b) {                 \
    return __SMELT_TWO(name##_nan<0>(__a.x, __b.x), name##_nan<0>(__a.y, __b.y));              \
  }                                                                                            \
  __SMELT_OVERLOAD __SMELT_TWO name##2(__SMELT_TWO __a, __SMELT_TWO __b) {                     \
    return __SMELT_TWO(name<0>(__a.x, __b.x), name<0>(__a.y, __b.y));                          \
  }

__SMELT_EXTREME(__hmin, <)
__SMELT_EXTREME(__hmax, >)

#undef __SMELT_EXTREME
#undef __SMELT_TRUTH
#undef __SMELT_RANK

#define __SMELT_OPERATOR(T, op, name) \
  __SMELT_OVERLOAD bool operator op(const T& __a, const T& __b) { return name<0>(__a, __b); }
#define __SMELT_OPERATORS(T, before, after)   \
  __SMELT_OPERATOR(T, ==, before##eq##after)  \
  __SMELT_OPERATOR(T, !=, before##neu##after) \
  __SMELT_OPERATOR(T, <, before##lt##after)   \
  __SMELT_OPERATOR(T, <=, before##le##after)  \
  __SMELT_OPERATOR(T, >, before##gt##after)   \
  __SMELT_OPERATOR(T, >=, before##ge##after)

#ifdef __SMELT_WITH_OPERATORS
__SMELT_OPERATORS(__SMELT_ONE, __h, )
#endif
#ifdef __SMELT_WITH_PAIR_OPERATORS
__SMELT_OPERATORS(__SMELT_TWO, __hb, 2)
#endif

#undef __SMELT_OPERATORS
#undef __SMELT_OPERATOR
