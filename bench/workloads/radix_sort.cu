// Sorts 2^24 keys of 32 bits, a byte at a time: counts for each tile, a scan, and a stable scatter.
#include "exclusive_scan.cuh"
#include "workload.cuh"

constexpr int digitBits = 8;
constexpr int digits = 1 << digitBits;
constexpr int threads = digits;
constexpr int warps = threads / 32;
constexpr int items = 8;
constexpr int tile = threads * items;

__global__ void countDigits(const unsigned* __restrict__ keys, unsigned* __restrict__ counts,
                            int shift) {
  __shared__ unsigned tally[digits];
  tally[threadIdx.x] = 0;
  __syncthreads();
  for (int k = 0; k < items; ++k) {
    const unsigned key = keys[blockIdx.x * tile + k * threads + threadIdx.x];
    atomicAdd(&tally[(key >> shift) % digits], 1);
  }
  __syncthreads();
  counts[threadIdx.x * gridDim.x + blockIdx.x] = tally[threadIdx.x];
}

/// The lanes of the warp that have the same digit.
__device__ unsigned peersOf(unsigned digit) {
  unsigned peers = 0xffffffff;
  for (int bit = 0; bit < digitBits; ++bit) {
    const bool isSet = digit >> bit & 1;
    const unsigned votes = __ballot_sync(0xffffffff, isSet);
    peers &= isSet ? votes : ~votes;
  }
  return peers;
}

/// Each warp ranks a run of consecutive keys, and the warps' counts then become their offsets.
__global__ void scatter(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                        const unsigned* __restrict__ offsets, int shift) {
  __shared__ unsigned tally[warps][digits];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int w = 0; w < warps; ++w) tally[w][threadIdx.x] = 0;
  __syncthreads();

  unsigned keys[items], ranks[items];
#pragma unroll
  for (int k = 0; k < items; ++k) {
    keys[k] = in[blockIdx.x * tile + (warp * items + k) * 32 + lane];
    const unsigned digit = (keys[k] >> shift) % digits, peers = peersOf(digit);
    const unsigned before = __popc(peers & ((1u << lane) - 1));
    ranks[k] = tally[warp][digit] + before;
    __syncwarp();
    if (before == 0) tally[warp][digit] += __popc(peers);
    __syncwarp();
  }
  __syncthreads();

  unsigned offset = offsets[threadIdx.x * gridDim.x + blockIdx.x];
  for (int w = 0; w < warps; ++w) {
    const unsigned count = tally[w][threadIdx.x];
    tally[w][threadIdx.x] = offset;
    offset += count;
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < items; ++k)
    out[tally[warp][(keys[k] >> shift) % digits] + ranks[k]] = keys[k];
}

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(1 << 24, 1, tile), tiles = n / tile;
  DeviceArray<unsigned> keys(n), spare(n), sorted(n);
  DeviceArray<unsigned> counts(tiles * digits), scratch(scanScratchSize(counts.size()));
  fillRandom(keys, 1);
  const double time = timeOnDevice([&] {
    const unsigned* in = keys;
    unsigned *out = spare, *next = sorted;
    for (int shift = 0; shift < 32; shift += digitBits) {
      countDigits<<<tiles, threads>>>(in, counts, shift);
      exclusiveScan(counts, counts, scratch, counts.size());
      scatter<<<tiles, threads>>>(in, out, counts, shift);
      in = out;
      std::swap(out, next);
    }
  });
  report("radix_sort", time, exactChecksum(sorted));
}
