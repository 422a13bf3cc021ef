// Two passes, so that no block ever waits for another: sum each tile, then scan it.
#include "scan.cuh"

#include "block.cuh"

namespace {

// A thread takes four counters. The array is padded to whole tiles, so no bounds are checked.
constexpr unsigned tileSize = 4 * threadsPerBlock;

__device__ unsigned total(uint4 v) { return v.x + v.y + v.z + v.w; }

/// The sum of `value` over the block's earlier threads.
__device__ unsigned blockExclusiveSum(unsigned value) {
  __shared__ unsigned ofWarp[warpsPerBlock];
  unsigned sum = value;
#pragma unroll
  for (unsigned distance = 1; distance < lanesPerWarp; distance *= 2) {
    const unsigned below = __shfl_up_sync(allLanes, sum, distance);
    if (laneIndex() >= distance) sum += below;
  }
  if (laneIndex() == lanesPerWarp - 1) ofWarp[warpIndex()] = sum;
  __syncthreads();
  for (unsigned warp = 0; warp < warpIndex(); ++warp) sum += ofWarp[warp];
  return sum - value;
}

__global__ void sumTiles(const uint4* __restrict__ values, unsigned* __restrict__ tileSums) {
  const unsigned sum = blockReduce(total(values[threadIndex()]), Sum());
  if (threadIdx.x == 0) tileSums[blockIdx.x] = sum;
}

__global__ void scanTiles(uint4* __restrict__ values, const unsigned* __restrict__ tileSums) {
  // There are few tiles, so adding up the earlier ones in each block beats another launch.
  unsigned earlier = 0;
  for (unsigned tile = threadIdx.x; tile < blockIdx.x; tile += threadsPerBlock) {
    earlier += tileSums[tile];
  }
  earlier = blockReduce(earlier, Sum());

  const uint4 v = values[threadIndex()];
  const unsigned first = earlier + blockExclusiveSum(total(v));
  values[threadIndex()] =
      make_uint4(first, first + v.x, first + v.x + v.y, first + v.x + v.y + v.z);
}

}  // namespace

Counts::Counts(size_t size)
    : values_(size_t{tileSize} * blocksFor(size, tileSize)), tileSums_(blocksFor(size, tileSize)) {}

void Counts::exclusiveScan() {
  const auto tiles = static_cast<unsigned>(tileSums_.size());
  auto* values = reinterpret_cast<uint4*>(values_.data());
  sumTiles<<<tiles, threadsPerBlock>>>(values, tileSums_.data());
  scanTiles<<<tiles, threadsPerBlock>>>(values, tileSums_.data());
}
