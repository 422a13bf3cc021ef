// Prefix sums over a tile or a coalesced group.
#pragma once

#if defined(__cplusplus) && defined(__CUDA__)
#include "smelt/groups/operators.h"

namespace cooperative_groups {
namespace __detail {

template <class _Type>
struct __Prefixes {
  _Type __inclusive;
  _Type __exclusive;  ///< The first thread's has no meaning.
};

template <unsigned _Size, class _Type, class _Combine>
__SMELT_GROUP __Prefixes<_Type> __prefixes(const __Lanes<_Size>& __group, _Type __value,
                                           _Combine& __combine) {
  __value = __scan(__group, __value, __combine);
  return {__value, __group.shfl_up(__value, 1)};
}

template <unsigned _Size, class _Type, class _Combine>
__SMELT_GROUP __Prefixes<_Type> __prefixes(const __Warps<_Size>& __group, _Type __value,
                                           _Combine& __combine) {
  const __Prefixes<_Type> __own = __prefixes(__wholeWarp(), __value, __combine);
  const unsigned __warp = __group.thread_rank() / 32;
  const _Type __before =
      __group.__gather(__wholeWarp().shfl(__own.__inclusive, 31), 0, __warp, __combine);
  if (__warp == 0) return __own;
  return {__combine(__before, __own.__inclusive),
          __smelt::__lane() == 0 ? __before : __combine(__before, __own.__exclusive)};
}

}  // namespace __detail

template <class _Group, class _Type, class _Combine = plus<_Type>>
__SMELT_GROUP __detail::__Combined<_Type, _Combine> inclusive_scan(const _Group& __group,
                                                                   _Type __value,
                                                                   _Combine __combine = {}) {
  const __detail::__Combined<_Type, _Combine> __own = __value;
  return __detail::__prefixes(__group, __own, __combine).__inclusive;
}

template <class _Group, class _Type, class _Combine = plus<_Type>>
__SMELT_GROUP __detail::__Combined<_Type, _Combine> exclusive_scan(const _Group& __group,
                                                                   _Type __value,
                                                                   _Combine __combine = {}) {
  using _Result = __detail::__Combined<_Type, _Combine>;
  const _Result __before = __detail::__prefixes(__group, _Result(__value), __combine).__exclusive;
  return __group.thread_rank() == 0 ? _Result{} : __before;
}

}  // namespace cooperative_groups
#endif
