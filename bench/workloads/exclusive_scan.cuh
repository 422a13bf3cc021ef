// An exclusive prefix sum: each block scans a tile, and then adds the scan of the tiles' totals.
#pragma once

#include "workload.cuh"

constexpr int scanThreads = 256;
constexpr int scanItems = 4;
constexpr int scanTile = scanThreads * scanItems;

__device__ inline unsigned inclusiveWarpScan(unsigned value) {
  const int lane = threadIdx.x % 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    const unsigned before = __shfl_up_sync(0xffffffff, value, distance);
    if (lane >= distance) value += before;
  }
  return value;
}

__global__ void scanTiles(const unsigned* in, unsigned* out, unsigned* totals, int n) {
  __shared__ unsigned warpTotals[scanThreads / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const int first = blockIdx.x * scanTile + threadIdx.x * scanItems;
  unsigned items[scanItems], own = 0;
  for (int k = 0; k < scanItems; ++k) {
    items[k] = first + k < n ? in[first + k] : 0;
    own += items[k];
  }
  const unsigned inWarp = inclusiveWarpScan(own);
  if (lane == 31) warpTotals[warp] = inWarp;
  __syncthreads();
  if (warp == 0) {
    const unsigned total = inclusiveWarpScan(lane < scanThreads / 32 ? warpTotals[lane] : 0);
    if (lane < scanThreads / 32) warpTotals[lane] = total;
  }
  __syncthreads();
  unsigned running = inWarp - own + (warp > 0 ? warpTotals[warp - 1] : 0);
  for (int k = 0; k < scanItems; ++k) {
    if (first + k < n) out[first + k] = running;
    running += items[k];
  }
  if (threadIdx.x == scanThreads - 1) totals[blockIdx.x] = running;
}

__global__ void addTileOffsets(unsigned* values, const unsigned* offsets, int n) {
  const unsigned offset = offsets[blockIdx.x];
  for (int k = 0; k < scanItems; ++k) {
    const int i = blockIdx.x * scanTile + k * scanThreads + threadIdx.x;
    if (i < n) values[i] += offset;
  }
}

inline int scanScratchSize(int n) { return 2 * blocksFor(n, scanTile); }

inline void exclusiveScan(const unsigned* in, unsigned* out, unsigned* scratch, int n) {
  const int tiles = blocksFor(n, scanTile);
  scanTiles<<<tiles, scanThreads>>>(in, out, scratch, n);
  if (tiles == 1) return;
  exclusiveScan(scratch, scratch, scratch + tiles, tiles);
  addTileOffsets<<<tiles, scanThreads>>>(out, scratch, n);
}
