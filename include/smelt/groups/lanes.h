// Groups of lanes within one warp.
#pragma once

#include "blocks.h"

namespace cooperative_groups {
namespace __detail {

/// Any value that can be copied, a word at a time.
template <class _Type>
__SMELT_GROUP _Type __readLane(unsigned __mask, _Type __value, unsigned __lane) {
  unsigned __words[(sizeof(_Type) + 3) / 4] = {};
  __builtin_memcpy(__words, &__value, sizeof(_Type));
#pragma unroll
  for (unsigned& __word : __words) __word = __smelt_shuffle(__mask, __word, __lane);
  __builtin_memcpy(&__value, __words, sizeof(_Type));
  return __value;
}

/// `_Size` is that of an aligned run of lanes, or 0 for any set.
template <unsigned _Size>
class __Lanes : public thread_group {
 public:
  __SMELT_GROUP __Lanes(unsigned __mask, unsigned __metaRank, unsigned __metaSize)
      : thread_group(__Kind::__lanes, __mask), __metaRank(__metaRank), __metaSize(__metaSize) {}

  __SMELT_GROUP void sync() const { __syncwarp(__mask()); }
  __SMELT_GROUP unsigned thread_rank() const {
    return _Size != 0 ? __smelt_thread_rank() & (_Size - 1) : __rankIn(__members);
  }
  __SMELT_GROUP unsigned meta_group_rank() const { return __metaRank; }
  __SMELT_GROUP unsigned meta_group_size() const { return __metaSize; }

  template <class _Type>
  __SMELT_GROUP _Type shfl(_Type __value, unsigned __rank) const {
    return __readLane(__mask(), __value, __laneOf(__rank % __count()));
  }
  template <class _Type>
  __SMELT_GROUP _Type shfl_up(_Type __value, unsigned __delta) const {
    return __readRank(__value, thread_rank() - __delta);
  }
  template <class _Type>
  __SMELT_GROUP _Type shfl_down(_Type __value, unsigned __delta) const {
    return __readRank(__value, thread_rank() + __delta);
  }
  template <class _Type>
  __SMELT_GROUP _Type shfl_xor(_Type __value, unsigned __bits) const {
    return __readRank(__value, thread_rank() ^ __bits);
  }

  __SMELT_GROUP int any(int __vote) const { return __any_sync(__mask(), __vote); }
  __SMELT_GROUP int all(int __vote) const { return __all_sync(__mask(), __vote); }
  __SMELT_GROUP unsigned ballot(int __vote) const {
    return __byRank(__ballot_sync(__mask(), __vote));
  }
  template <class _Type>
  __SMELT_GROUP unsigned match_any(_Type __value) const {
    return __byRank(__match_any_sync(__mask(), __value));
  }
  template <class _Type>
  __SMELT_GROUP unsigned match_all(_Type __value, int& __allMatch) const {
    return __byRank(__match_all_sync(__mask(), __value, &__allMatch));
  }

  __SMELT_GROUP unsigned __mask() const { return _Size == 32 ? ~0u : __members; }
  __SMELT_GROUP unsigned __count() const { return _Size != 0 ? _Size : __popc(__members); }

 private:
  __SMELT_GROUP unsigned __laneOf(unsigned __rank) const {
    return _Size != 0 ? (__smelt::__lane() & -_Size) + __rank : __fns(__members, 0, __rank + 1);
  }

  /// A thread whose source is outside the group reads itself.
  template <class _Type>
  __SMELT_GROUP _Type __readRank(_Type __value, unsigned __rank) const {
    return __readLane(__mask(), __value, __laneOf(__rank < __count() ? __rank : thread_rank()));
  }

  __SMELT_GROUP unsigned __byRank(unsigned __byLane) const {
    if (_Size != 0) return __byLane >> __laneOf(0);
    unsigned __packed = 0;
    for (unsigned __rest = __members, __rank = 0; __rest != 0; __rest &= __rest - 1, ++__rank)
      __packed |= unsigned((__byLane & __rest & -__rest) != 0) << __rank;
    return __packed;
  }

  unsigned __metaRank;
  unsigned __metaSize;
};

/// The lanes of the caller's run, among runs of `__size` of the lanes in `__mask`.
__SMELT_GROUP unsigned __runWithin(unsigned __mask, unsigned __size) {
  const unsigned __first = __rankIn(__mask) / __size * __size;
  unsigned __run = 0;
  for (unsigned __rest = __mask, __rank = 0; __rest != 0; __rest &= __rest - 1, ++__rank) {
    if (__rank - __first < __size) __run |= __rest & -__rest;
  }
  return __run;
}

__SMELT_GROUP unsigned __alignedRun(unsigned __size) {
  return ~0u >> (32 - __size) << (__smelt::__lane() & -__size);
}

}  // namespace __detail

class coalesced_group : public __detail::__Lanes<0> {
 public:
  using __Lanes::__Lanes;
  template <unsigned _Size>
  __SMELT_GROUP coalesced_group(const __detail::__Lanes<_Size>& __tile)
      : __Lanes(__tile.__mask(), __tile.meta_group_rank(), __tile.meta_group_size()) {}

  __SMELT_GROUP unsigned num_threads() const { return __count(); }
  __SMELT_GROUP unsigned size() const { return __count(); }
};

__SMELT_GROUP coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

__SMELT_GROUP coalesced_group tiled_partition(const coalesced_group& __parent, unsigned __size) {
  return {__detail::__runWithin(__parent.__mask(), __size), __parent.thread_rank() / __size,
          (__parent.size() + __size - 1) / __size};
}

/// `__size` is a power of two, at most 32.
__SMELT_GROUP thread_group tiled_partition(const thread_group& __parent, unsigned __size) {
  const bool __isAnySet = __parent.__kind == __detail::__Kind::__lanes;
  return thread_group(__detail::__Kind::__lanes,
                      __isAnySet ? __detail::__runWithin(__parent.__members, __size)
                                 : __detail::__alignedRun(__size));
}

template <unsigned _Size>
__SMELT_GROUP coalesced_group tiled_partition(const __detail::__Lanes<_Size>& __parent,
                                              unsigned __size) {
  return tiled_partition(coalesced_group(__parent), __size);
}

template <class _Label>
__SMELT_GROUP coalesced_group labeled_partition(const coalesced_group& __parent, _Label __label) {
  const unsigned __peers = __match_any_sync(__parent.__mask(), (unsigned long long)__label);
  const unsigned __first = __peers & -__peers;
  const unsigned __firsts = __ballot_sync(__parent.__mask(), __first == 1u << __smelt::__lane());
  return {__peers, unsigned(__popc(__firsts & (__first - 1))), unsigned(__popc(__firsts))};
}

__SMELT_GROUP coalesced_group binary_partition(const coalesced_group& __parent, bool __side) {
  const unsigned __yes = __ballot_sync(__parent.__mask(), __side);
  const unsigned __no = __ballot_sync(__parent.__mask(), !__side);
  if (__yes == 0 || __no == 0) return {__yes | __no, 0, 1};
  return {__side ? __yes : __no, __side, 2};
}

}  // namespace cooperative_groups
