// Tiles: runs of a block's threads, whose size is a power of two that is known when compiling.
#pragma once

#include "lanes.h"

namespace cooperative_groups {
namespace __detail {

/// A tile of several warps.
template <unsigned _Size>
class __Warps : public thread_group {
 public:
  __SMELT_GROUP __Warps(unsigned, unsigned __metaRank, unsigned __metaSize)
      : thread_group(__Kind::__warps, _Size), __metaRank(__metaRank), __metaSize(__metaSize) {}

  static __SMELT_GROUP void sync() { __syncWarps(_Size); }
  static __SMELT_GROUP unsigned thread_rank() { return __smelt_thread_rank() % _Size; }
  __SMELT_GROUP unsigned meta_group_rank() const { return __metaRank; }
  __SMELT_GROUP unsigned meta_group_size() const { return __metaSize; }

  /// Every thread names the same rank.
  template <class _Type>
  static __SMELT_GROUP _Type shfl(_Type __value, unsigned __rank) {
    __rank %= _Size;
    return __gather(__readLane(~0u, __value, __rank % 32), __rank / 32);
  }
  static __SMELT_GROUP int any(int __vote) {
    return __gather(__any_sync(~0u, __vote), 0, _Size / 32,
                    [](int __a, int __b) { return __a | __b; });
  }
  static __SMELT_GROUP int all(int __vote) { return !any(!__vote); }

  /// Combines the values of the tile's warps from `__first` up to `__end`, and at least the first.
  template <class _Type, class _Combine>
  static __SMELT_GROUP _Type __gather(_Type __ofWarp, unsigned __first, unsigned __end,
                                      _Combine&& __combine) {
    static __shared__ __attribute__((aligned(16))) char __slots[32][sizeof(_Type)];
    const unsigned __start = __smelt_thread_rank() / _Size * (_Size / 32);
    if (__smelt::__lane() == 0)
      __builtin_memcpy(__slots[__smelt_thread_rank() / 32], &__ofWarp, sizeof(_Type));
    sync();
    _Type __total = __ofWarp;
    __builtin_memcpy(&__total, __slots[__start + __first], sizeof(_Type));
    for (unsigned __warp = __first + 1; __warp < __end; ++__warp) {
      __builtin_memcpy(&__ofWarp, __slots[__start + __warp], sizeof(_Type));
      __total = __combine(__total, __ofWarp);
    }
    sync();
    return __total;
  }

 private:
  template <class _Type>
  static __SMELT_GROUP _Type __gather(_Type __ofWarp, unsigned __warp) {
    return __gather(__ofWarp, __warp, __warp, [](_Type __a, _Type) { return __a; });
  }

  unsigned __metaRank;
  unsigned __metaSize;
};

template <unsigned _Size>
using __Tile = typename std::conditional<(_Size > 32), __Warps<_Size>, __Lanes<_Size>>::type;

}  // namespace __detail

template <unsigned _Size, class _Parent = void>
class thread_block_tile;

template <unsigned _Size>
class thread_block_tile<_Size, void> : public __detail::__Tile<_Size> {
  static_assert(_Size != 0 && _Size <= 1024 && (_Size & (_Size - 1)) == 0,
                "a tile's size must be a power of two, up to 1024");

 public:
  __SMELT_GROUP thread_block_tile(unsigned __metaRank, unsigned __metaSize)
      : __detail::__Tile<_Size>(__detail::__alignedRun(_Size > 32 ? 32 : _Size), __metaRank,
                                __metaSize) {}

  static __SMELT_GROUP constexpr unsigned num_threads() { return _Size; }
  static __SMELT_GROUP constexpr unsigned size() { return _Size; }
};

template <unsigned _Size, class _Parent>
class thread_block_tile : public thread_block_tile<_Size, void> {
 public:
  using thread_block_tile<_Size, void>::thread_block_tile;
};

template <unsigned _Size, class _Parent>
__SMELT_GROUP thread_block_tile<_Size, _Parent> tiled_partition(const _Parent& __parent) {
  if (_Size > 32) {
    __parent.sync();
    if (__smelt_thread_rank() % _Size == 0) __detail::__arrivals(_Size) = 0;
    __parent.sync();
  }
  return {unsigned(__parent.thread_rank() / _Size),
          unsigned((__parent.size() + _Size - 1) / _Size)};
}

__SMELT_GROUP thread_block_tile<1> this_thread() { return {0, 1}; }

}  // namespace cooperative_groups
