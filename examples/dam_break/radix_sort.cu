// One pass for each byte of the key, lowest first: count each tile's digits, scan the counts into
// offsets, and move every item to its digit's offset plus its rank in the tile.
#include "radix_sort.cuh"

#include <utility>

#include "block.cuh"

namespace {

constexpr unsigned digitBits = 8;
constexpr unsigned radix = 1U << digitBits;
constexpr unsigned itemsPerThread = 4;
constexpr unsigned tileSize = itemsPerThread * threadsPerBlock;
static_assert(radix == threadsPerBlock, "each thread looks after one digit");

__device__ unsigned digitOf(SortItem item, unsigned shift) { return (item.key >> shift) % radix; }

/// A warp takes consecutive items, 32 in each round.
__device__ unsigned itemIndex(unsigned round) {
  return blockIdx.x * tileSize + (warpIndex() * itemsPerThread + round) * lanesPerWarp +
         laneIndex();
}

/// The lanes that hold the same digit as this one.
__device__ unsigned lanesWith(unsigned digit) {
  unsigned lanes = allLanes;
#pragma unroll
  for (unsigned bit = 0; bit < digitBits; ++bit) {
    const bool set = (digit >> bit) & 1;
    const unsigned votes = __ballot_sync(allLanes, set);
    lanes &= set ? votes : ~votes;
  }
  return lanes;
}

/// Counts the warp's digits, and returns how many equal ones came before this lane's.
__device__ unsigned countInWarp(unsigned digit, unsigned* counts) {
  const unsigned peers = lanesWith(digit);
  const unsigned earlierPeers = __popc(peers & ((1U << laneIndex()) - 1));
  const unsigned earlierRounds = counts[digit];
  __syncwarp();
  if (earlierPeers == 0) counts[digit] = earlierRounds + __popc(peers);
  __syncwarp();
  return earlierRounds + earlierPeers;
}

__global__ void countDigits(const SortItem* __restrict__ items, unsigned count, unsigned shift,
                            unsigned* __restrict__ counts) {
  __shared__ unsigned histogram[radix];
  histogram[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (unsigned round = 0; round < itemsPerThread; ++round) {
    const unsigned i = itemIndex(round);
    if (i < count) atomicAdd(&histogram[digitOf(items[i], shift)], 1U);
  }
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = histogram[threadIdx.x];
}

__global__ void scatter(const SortItem* __restrict__ items, unsigned count, unsigned shift,
                        const unsigned* __restrict__ offsets, SortItem* __restrict__ sorted) {
  __shared__ unsigned ofWarp[warpsPerBlock][radix];  // First counts of digits, then offsets.
#pragma unroll
  for (unsigned warp = 0; warp < warpsPerBlock; ++warp) ofWarp[warp][threadIdx.x] = 0;
  __syncthreads();

  SortItem held[itemsPerThread];
  unsigned rank[itemsPerThread];
#pragma unroll
  for (unsigned round = 0; round < itemsPerThread; ++round) {
    // Lanes past the end vote too. They come last, so they change no real item's rank.
    held[round] = items[min(itemIndex(round), count - 1)];
    rank[round] = countInWarp(digitOf(held[round], shift), ofWarp[warpIndex()]);
  }
  __syncthreads();

  unsigned offset = offsets[threadIdx.x * gridDim.x + blockIdx.x];
#pragma unroll
  for (unsigned warp = 0; warp < warpsPerBlock; ++warp) {
    const unsigned inWarp = ofWarp[warp][threadIdx.x];
    ofWarp[warp][threadIdx.x] = offset;
    offset += inWarp;
  }
  __syncthreads();

#pragma unroll
  for (unsigned round = 0; round < itemsPerThread; ++round) {
    if (itemIndex(round) < count) {
      sorted[ofWarp[warpIndex()][digitOf(held[round], shift)] + rank[round]] = held[round];
    }
  }
}

}  // namespace

RadixSort::RadixSort(unsigned count)
    : items_(count), spare_(count), offsets_(size_t{radix} * blocksFor(count, tileSize)) {}

void RadixSort::sort(unsigned largestKey) {
  const auto count = static_cast<unsigned>(items_.size());
  const unsigned tiles = blocksFor(count, tileSize);
  for (unsigned shift = 0; shift < 32 && (largestKey >> shift) != 0; shift += digitBits) {
    countDigits<<<tiles, threadsPerBlock>>>(items_.data(), count, shift, offsets_.data());
    offsets_.exclusiveScan();
    scatter<<<tiles, threadsPerBlock>>>(items_.data(), count, shift, offsets_.data(),
                                        spare_.data());
    std::swap(items_, spare_);
  }
}
