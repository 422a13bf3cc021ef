// CUB's single-pass scan has each block wait for those before it, which can hang a GPU that
// promises no progress between blocks. These replacements wait for nobody: the blocks of a window
// publish their totals, pause together, and then only read.
#pragma once

#define ScanTileState __WaitingScanTileState
#define ReduceByKeyScanTileState __WaitingReduceByKeyScanTileState
#define TilePrefixCallbackOp __WaitingTilePrefixCallbackOp
#define tile_state_with_memory_order __waiting_tile_state_with_memory_order
#define LoadValid SetPartial  // Its one use in the original is ill-formed, and never instantiated.
#include_next <cub/agent/single_pass_scan_operators.cuh>
#undef LoadValid
#undef tile_state_with_memory_order
#undef TilePrefixCallbackOp
#undef ReduceByKeyScanTileState
#undef ScanTileState

// For an agent whose whole block declares a look-back, `name(tiles, ...)`, which one warp then
// calls, `name(total)`. The declaration does the work, and the call only gives the result.
#define __SMELT_LOOK_BACK_EARLY(name, total, first, ...) \
  name __VA_OPT__((first, __VA_ARGS__); name.__lookBack(total); name).GetExclusivePrefix()

CUB_NAMESPACE_BEGIN

/// A value for each tile: its total, or for the last of a window the total of all so far.
template <class _Type, bool = false>
struct ScanTileState {
  using StatusValueT = _Type;
  using StatusWord = unsigned;

  _Type* __totals = nullptr;

  __host__ __device__ static cudaError_t AllocationSize(int __tiles, size_t& __bytes) {
    __bytes = (size_t(__tiles) + 1) * sizeof(_Type);
    return cudaSuccess;
  }
  __host__ __device__ cudaError_t Init(int, void* __storage, size_t) {
    __totals = static_cast<_Type*>(__storage);
    return cudaSuccess;
  }
  __device__ void InitializeStatus(int) {}

  template <MemoryOrder = MemoryOrder::relaxed>
  __device__ void SetInclusive(int __tile, _Type __total) {
    detail::uninitialized_copy_single(__totals + __tile, __total);
  }
  __device__ _Type LoadValid(int __tile) { return __totals[__tile]; }
};

template <class _Value, class _Key, bool = false>
struct ReduceByKeyScanTileState : ScanTileState<KeyValuePair<_Key, _Value>> {};

namespace detail {

/// The pause orders all memory.
template <class _State, MemoryOrder>
struct tile_state_with_memory_order : _State {
  __device__ tile_state_with_memory_order(const _State& __state) : _State(__state) {}
};

}  // namespace detail

template <class _Type, class _Combine, class _State, int = 0, class _Delay = void>
struct TilePrefixCallbackOp {
  using __Reduce = WarpReduce<_Type, 32>;
  struct __Storage {
    typename __Reduce::TempStorage __reduce;
    _Type __prefix;
  };
  struct TempStorage : Uninitialized<__Storage> {};

  __Storage& __storage;
  _State& __state;
  _Combine __combine;
  int tile_idx;
  _Type exclusive_prefix;
  _Type inclusive_prefix;
  _Type __total;

  __device__ TilePrefixCallbackOp(_State& __tiles, TempStorage& __shared, _Combine __operation,
                                  int __tile = blockIdx.x)
      : __storage(__shared.Alias()), __state(__tiles), __combine(__operation), tile_idx(__tile) {}

  /// Every thread of the block calls this, with the same total.
  __device__ _Type __lookBack(_Type __tileTotal) {
    if (tile_idx != int(blockIdx.x) || gridDim.y * gridDim.z != 1)
      __assertfail("a scan's tile is its block", __FILE__, __LINE__, "TilePrefixCallbackOp", 1);
    __total = __tileTotal;
    if (threadIdx.x == 0) __state.SetInclusive(tile_idx, __total);
    __smelt_window_sync();

    __sumEarlierTiles();
    __syncthreads();
    exclusive_prefix = __storage.__prefix;
    inclusive_prefix = __combine(exclusive_prefix, __total);
    const bool __isLast = (tile_idx + 1) % __SMELT_WINDOW_BLOCKS == 0 || tile_idx + 1 == gridDim.x;
    if (threadIdx.x == 0 && __isLast) __state.SetInclusive(tile_idx, inclusive_prefix);
    return exclusive_prefix;
  }

  template <class _Other>
  __device__ _Type operator()(_Other) {
    static_assert(sizeof(_Other) == 0,
                  "Smelt supports CUB's look-back between blocks only through BlockScan");
  }

  __device__ _Type GetExclusivePrefix() { return exclusive_prefix; }
  __device__ _Type GetInclusivePrefix() { return inclusive_prefix; }
  __device__ _Type GetBlockAggregate() { return __total; }
  __device__ int GetTileIdx() const { return tile_idx; }

 private:
  /// Each lane takes a run of tiles, since the operation need not commute. Every warp does the
  /// same, because a device without warps is slow at an exchange that only some threads make.
  __device__ void __sumEarlierTiles() {
    const int __first = max(tile_idx / __SMELT_WINDOW_BLOCKS * __SMELT_WINDOW_BLOCKS - 1, 0);
    const int __count = tile_idx - __first, __run = (__count + 31) / 32;
    const int __start = min(__first + int(threadIdx.x % 32) * __run, tile_idx - 1);
    _Type __sum = __state.LoadValid(__start);
#pragma nounroll
    for (int __tile = __start + 1; __tile < min(__start + __run, tile_idx); ++__tile)
      __sum = __combine(__sum, __state.LoadValid(__tile));
    __sum = __Reduce(__storage.__reduce).Reduce(__sum, __combine, (__count + __run - 1) / __run);
    if (threadIdx.x == 0) detail::uninitialized_copy_single(&__storage.__prefix, __sum);
  }
};

CUB_NAMESPACE_END
