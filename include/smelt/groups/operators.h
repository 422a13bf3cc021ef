// The operations that reductions and scans take. `less` and `greater` give a value, not a truth.
#pragma once

#include "../../cooperative_groups.h"

namespace cooperative_groups {

#define __SMELT_OPERATOR(name, result)                                                   \
  template <class _Type>                                                                 \
  struct name {                                                                          \
    __SMELT_GROUP _Type operator()(_Type __a, _Type __b) const { return _Type(result); } \
  };
__SMELT_OPERATOR(plus, __a + __b)
__SMELT_OPERATOR(less, __b < __a ? __b : __a)
__SMELT_OPERATOR(greater, __a < __b ? __b : __a)
__SMELT_OPERATOR(bit_and, (__a & __b))
__SMELT_OPERATOR(bit_or, __a | __b)
__SMELT_OPERATOR(bit_xor, __a ^ __b)
#undef __SMELT_OPERATOR

namespace __detail {

template <class _Type>
__attribute__((host, device)) _Type& __some();

template <class _Type, class _Combine>
using __Combined =
    typename std::decay<decltype(__some<_Combine>()(__some<_Type>(), __some<_Type>()))>::type;

template <unsigned _Size, class _Type, class _Combine>
__SMELT_GROUP _Type __scan(const __Lanes<_Size>& __group, _Type __value, _Combine& __combine) {
  for (unsigned __step = 1; __step < __group.__count(); __step *= 2) {
    const _Type __earlier = __group.shfl_up(__value, __step);
    if (__step <= __group.thread_rank()) __value = __combine(__earlier, __value);
  }
  return __value;
}

__SMELT_GROUP __Lanes<32> __wholeWarp() { return {~0u, 0, 1}; }

}  // namespace __detail
}  // namespace cooperative_groups
