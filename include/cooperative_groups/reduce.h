// Reductions over a tile or a coalesced group. Every member gets the result.
#pragma once

#if defined(__cplusplus) && defined(__CUDA__)
#include "smelt/groups/operators.h"

namespace cooperative_groups {

template <unsigned _Size, class _Type, class _Combine>
__SMELT_GROUP __detail::__Combined<_Type, _Combine> reduce(const __detail::__Lanes<_Size>& __group,
                                                           _Type __value, _Combine&& __combine) {
  __detail::__Combined<_Type, _Combine> __total = __value;
  if (_Size == 0)
    return __group.shfl(__detail::__scan(__group, __total, __combine), __group.__count() - 1);
#pragma unroll
  for (unsigned __step = _Size / 2; __step != 0; __step /= 2)
    __total = __combine(__total, __group.shfl_xor(__total, __step));
  return __total;
}

template <unsigned _Size, class _Type, class _Combine>
__SMELT_GROUP __detail::__Combined<_Type, _Combine> reduce(const __detail::__Warps<_Size>& __group,
                                                           _Type __value, _Combine&& __combine) {
  return __group.__gather(reduce(__detail::__wholeWarp(), __value, __combine), 0, _Size / 32,
                          __combine);
}

template <class _Group, class _Target, class _Type, class _Combine>
__SMELT_GROUP void reduce_store_async(const _Group& __group, _Target* __target, _Type __value,
                                      _Combine&& __combine) {
  const auto __total = reduce(__group, __value, __combine);
  if (__group.thread_rank() == 0) *__target = __total;
}

}  // namespace cooperative_groups
#endif
