// Partitions by label and by side, tiles of several warps, and copies made together.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;

constexpr int threads = 128;

struct Triple {
  short a, b, c;
};

__device__ int valueOf(int rank) { return rank * 37 % 101; }

__global__ void bySide(int* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int value = valueOf(threadIdx.x);
  const cg::coalesced_group side = cg::binary_partition(warp, value % 3 == 0);
  out[threadIdx.x] = cg::reduce(side, value, cg::plus<int>()) * 1000 + side.thread_rank() +
                     side.shfl_down(value, 2) * 7 + side.ballot(value > 50) % 97;
}

__global__ void byLabel(int* out) {
  const auto half = cg::tiled_partition<16>(cg::this_thread_block());
  const int value = valueOf(threadIdx.x);
  const cg::coalesced_group peers = cg::labeled_partition(half, value % 4);
  const Triple first = half.shfl(Triple{short(value), 2, short(threadIdx.x)}, 3);
  out[threadIdx.x] = cg::exclusive_scan(peers, value) * 64 + peers.size() + first.a + first.c +
                     half.match_any(value % 3) + half.meta_group_size();
}

__global__ void largeTiles(int* out) {
  __shared__ cg::block_tile_memory<threads> memory;
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block(memory));
  const int value = valueOf(threadIdx.x);
  int result = cg::inclusive_scan(tile, value) + cg::exclusive_scan(tile, value) * 3;
  // Only one of the two tiles goes on, so a barrier for the block would not do.
  if (tile.meta_group_rank() == 1)
    result += cg::reduce(tile, value, cg::greater<int>()) * 10000 + tile.shfl(value, 40) +
              tile.any(value == 100);
  out[threadIdx.x] = result;
}

__global__ void reverse(int* out) {
  __shared__ int copy[threads];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, copy, out, sizeof copy);
  cg::wait(block);
  out[threadIdx.x] = copy[threads - 1 - threadIdx.x];
}

void report(const char* name, void (*kernel)(int*), int* out) {
  kernel<<<1, threads>>>(out);
  std::vector<int> host(threads);
  cudaMemcpy(host.data(), out, threads * sizeof(int), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (const int each : host) hash = hash * 16777619 ^ each;
  printf("%s: %d %d %08x\n", name, host[5], host[100], hash);
}

int main() {
  int* out;
  cudaMalloc(&out, threads * sizeof(int));
  report("by side", bySide, out);
  report("by label", byLabel, out);
  report("large tiles", largeTiles, out);
  report("reversed", reverse, out);
  printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}
