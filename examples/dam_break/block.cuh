// The shape of every launch, and what the threads of a warp or a block compute together.
#pragma once

#include <cstddef>

inline constexpr unsigned lanesPerWarp = 32;
inline constexpr unsigned allLanes = 0xffffffff;
inline constexpr unsigned threadsPerBlock = 256;
inline constexpr unsigned warpsPerBlock = threadsPerBlock / lanesPerWarp;

inline unsigned blocksFor(size_t items, unsigned itemsPerBlock = threadsPerBlock) {
  return static_cast<unsigned>((items + itemsPerBlock - 1) / itemsPerBlock);
}

__device__ inline unsigned threadIndex() { return blockIdx.x * threadsPerBlock + threadIdx.x; }
__device__ inline unsigned laneIndex() { return threadIdx.x % lanesPerWarp; }
__device__ inline unsigned warpIndex() { return threadIdx.x / lanesPerWarp; }

struct Sum {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

/// Every lane must call this, and every lane gets the result.
template <typename T, typename Combine>
__device__ T warpReduce(T value, Combine combine) {
#pragma unroll
  for (unsigned distance = lanesPerWarp / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(allLanes, value, distance));
  }
  return value;
}

/// Every thread must call this, and every thread gets the result. The order is fixed, so sums of
/// floats come out the same in every run.
template <typename T, typename Combine>
__device__ T blockReduce(T value, Combine combine) {
  __shared__ T ofWarp[warpsPerBlock];
  value = warpReduce(value, combine);
  if (laneIndex() == 0) ofWarp[warpIndex()] = value;
  __syncthreads();
  value = ofWarp[0];
#pragma unroll
  for (unsigned warp = 1; warp < warpsPerBlock; ++warp) value = combine(value, ofWarp[warp]);
  __syncthreads();  // The next call overwrites ofWarp.
  return value;
}
