// Copies that a group makes together. They finish at once, so waiting for them is only a barrier.
#pragma once

#if defined(__cplusplus) && defined(__CUDA__)
#include "smelt/groups/blocks.h"

namespace cooperative_groups {
namespace __detail {

template <class _Group, class _Type>
__SMELT_GROUP void __copy(const _Group& __group, _Type* __to, const _Type* __from, size_t __count) {
  for (size_t __i = __group.thread_rank(); __i < __count; __i += __group.size())
    __builtin_memcpy(__to + __i, __from + __i, sizeof(_Type));
}

}  // namespace __detail

/// `__bytes` is a number, or a cuda::aligned_size_t.
template <class _Group, class _Type, class _Bytes>
__SMELT_GROUP void memcpy_async(const _Group& __group, _Type* __to, const _Type* __from,
                                const _Bytes& __bytes) {
  using _Unit = typename std::conditional<std::is_void<_Type>::value, char, _Type>::type;
  const size_t __whole = size_t(__bytes) / sizeof(_Unit);
  __detail::__copy(__group, (_Unit*)__to, (const _Unit*)__from, __whole);
  __detail::__copy(__group, (char*)((_Unit*)__to + __whole),
                   (const char*)((const _Unit*)__from + __whole), size_t(__bytes) % sizeof(_Unit));
}

template <class _Group, class _Type, class _ToCount, class _FromCount>
__SMELT_GROUP void memcpy_async(const _Group& __group, _Type* __to, const _ToCount& __toCount,
                                const _Type* __from, const _FromCount& __fromCount) {
  __detail::__copy(__group, __to, __from, min(size_t(__toCount), size_t(__fromCount)));
}

template <class _Group>
__SMELT_GROUP void wait(const _Group& __group) {
  __group.sync();
}

template <unsigned _Stages, class _Group>
__SMELT_GROUP void wait_prior(const _Group& __group) {
  __group.sync();
}

}  // namespace cooperative_groups
#endif
