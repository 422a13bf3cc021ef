// The groups that every kernel has: its block and its grid, and the handle for any group.
#pragma once

#include <type_traits>

#include "../../cuda_runtime.h"

#define __SMELT_GROUP __attribute__((device, always_inline, nodebug)) inline

namespace cooperative_groups {
namespace __detail {

__SMELT_GROUP unsigned __threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }
__SMELT_GROUP unsigned long long __blocksInGrid() {
  return (unsigned long long)gridDim.x * (gridDim.y * gridDim.z);
}
__SMELT_GROUP unsigned long long __blockRank() {
  return blockIdx.x + (unsigned long long)gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

/// Among the lanes of `__mask`.
__SMELT_GROUP unsigned __rankIn(unsigned __mask) {
  return __popc(__mask & ((1u << __smelt::__lane()) - 1));
}

/// A count of arrivals for each run of two warps or more, by its size and place.
__SMELT_GROUP unsigned& __arrivals(unsigned __threads) {
  static __shared__ unsigned __counts[32];
  return __counts[(1024 + __smelt_thread_rank()) / __threads];
}

/// A barrier for an aligned run of whole warps, which no hardware that we use has.
__SMELT_GROUP void __syncWarps(unsigned __threads) {
  const unsigned __warps = __threads / 32;
  __syncwarp();
  if (__smelt::__lane() == 0) {
    __threadfence_block();
    const unsigned __all = (atomicAdd_block(&__arrivals(__threads), 1) / __warps + 1) * __warps;
    while (int(*(volatile unsigned*)&__arrivals(__threads) - __all) < 0) {
    }
    __threadfence_block();
  }
  __syncwarp();
}

enum class __Kind : unsigned { __lanes, __warps, __block, __grid };

}  // namespace __detail

/// Any group. Once all calls are inlined its kind is a constant, so the tests on it cost nothing.
class thread_group {
 public:
  /// `__members` is a mask of lanes, or for a run of warps its number of threads.
  __SMELT_GROUP explicit thread_group(__detail::__Kind __which, unsigned __members = 0)
      : __kind(__which), __members(__members) {}

  __SMELT_GROUP void sync() const {
    if (__kind == __detail::__Kind::__lanes) __syncwarp(__members);
    if (__kind == __detail::__Kind::__warps) __detail::__syncWarps(__members);
    if (__kind == __detail::__Kind::__block) __syncthreads();
    if (__kind == __detail::__Kind::__grid) __smelt_grid_sync();
  }
  __SMELT_GROUP unsigned long long thread_rank() const {
    if (__kind == __detail::__Kind::__lanes) return __detail::__rankIn(__members);
    if (__kind == __detail::__Kind::__warps) return __smelt_thread_rank() % __members;
    if (__kind == __detail::__Kind::__block) return __smelt_thread_rank();
    return __detail::__blockRank() * __detail::__threadsInBlock() + __smelt_thread_rank();
  }
  __SMELT_GROUP unsigned long long num_threads() const {
    if (__kind == __detail::__Kind::__lanes) return __popc(__members);
    if (__kind == __detail::__Kind::__warps) return __members;
    if (__kind == __detail::__Kind::__block) return __detail::__threadsInBlock();
    return __detail::__blocksInGrid() * __detail::__threadsInBlock();
  }
  __SMELT_GROUP unsigned long long size() const { return num_threads(); }

  __detail::__Kind __kind;
  unsigned __members;
};

namespace __detail {

/// A barrier in two halves. All the waiting is in the second.
struct __Token {};

}  // namespace __detail

class thread_block : public thread_group {
 public:
  using arrival_token = __detail::__Token;

  __SMELT_GROUP thread_block() : thread_group(__detail::__Kind::__block) {}

  static __SMELT_GROUP void sync() { __syncthreads(); }
  static __SMELT_GROUP arrival_token barrier_arrive() { return {}; }
  static __SMELT_GROUP void barrier_wait(arrival_token&&) { sync(); }
  static __SMELT_GROUP unsigned thread_rank() { return __smelt_thread_rank(); }
  static __SMELT_GROUP unsigned num_threads() { return __detail::__threadsInBlock(); }
  static __SMELT_GROUP unsigned size() { return num_threads(); }
  static __SMELT_GROUP dim3 group_index() { return blockIdx; }
  static __SMELT_GROUP dim3 thread_index() { return threadIdx; }
  static __SMELT_GROUP dim3 dim_threads() { return blockDim; }
  static __SMELT_GROUP dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
 public:
  using arrival_token = __detail::__Token;

  __SMELT_GROUP grid_group() : thread_group(__detail::__Kind::__grid) {}

  static __SMELT_GROUP bool is_valid() { return true; }
  static __SMELT_GROUP void sync() { __smelt_grid_sync(); }
  static __SMELT_GROUP arrival_token barrier_arrive() { return {}; }
  static __SMELT_GROUP void barrier_wait(arrival_token&&) { sync(); }
  static __SMELT_GROUP unsigned long long block_rank() { return __detail::__blockRank(); }
  static __SMELT_GROUP unsigned long long num_blocks() { return __detail::__blocksInGrid(); }
  static __SMELT_GROUP dim3 block_index() { return blockIdx; }
  static __SMELT_GROUP dim3 dim_blocks() { return gridDim; }
  static __SMELT_GROUP dim3 group_dim() { return gridDim; }
  static __SMELT_GROUP dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static __SMELT_GROUP dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

/// Large tiles bring their own shared memory, so this needs to hold nothing.
template <unsigned _MaxBlockSize = 1024>
struct block_tile_memory {};

__SMELT_GROUP thread_block this_thread_block() { return {}; }
template <unsigned _MaxBlockSize>
__SMELT_GROUP thread_block this_thread_block(block_tile_memory<_MaxBlockSize>&) {
  return {};
}
__SMELT_GROUP grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
