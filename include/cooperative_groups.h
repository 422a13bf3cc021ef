// Cooperative groups: handles for sets of threads that synchronise and exchange values.
#pragma once

#if defined(__cplusplus) && defined(__CUDA__)
#include "smelt/groups/blocks.h"
#include "smelt/groups/lanes.h"
#include "smelt/groups/tiles.h"

namespace cooperative_groups {

template <class _Group>
__SMELT_GROUP void sync(const _Group& __group) {
  __group.sync();
}
template <class _Group>
__SMELT_GROUP auto thread_rank(const _Group& __group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__SMELT_GROUP auto group_size(const _Group& __group) -> decltype(__group.size()) {
  return __group.size();
}

template <class _Group, class _Function, class... _Arguments>
__SMELT_GROUP void invoke_one(const _Group& __group, _Function&& __function,
                              _Arguments&&... __arguments) {
  if (__group.thread_rank() == 0) __function(static_cast<_Arguments&&>(__arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__SMELT_GROUP auto invoke_one_broadcast(const _Group& __group, _Function&& __function,
                                        _Arguments&&... __arguments) ->
    typename std::decay<decltype(__function(static_cast<_Arguments&&>(__arguments)...))>::type {
  typename std::decay<decltype(__function(static_cast<_Arguments&&>(__arguments)...))>::type
      __result{};
  if (__group.thread_rank() == 0) __result = __function(static_cast<_Arguments&&>(__arguments)...);
  return __group.shfl(__result, 0);
}

}  // namespace cooperative_groups

#include "cooperative_groups/memcpy_async.h"
#endif
