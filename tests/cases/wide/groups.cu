// Cooperative-group tiles with reduce, scans and shuffles, and a coalesced-group slot allocator.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>

namespace cg = cooperative_groups;

static unsigned long long seed = 8667;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

template <class T, size_t N>
static T* upload(const T (&host)[N]) {
  T* dev;
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, host, sizeof host, cudaMemcpyHostToDevice);
  return dev;
}

constexpr int THREADS = 96, N = 2 * THREADS;

__device__ int treeSum(const cg::thread_group& g, int* scratch, int value) {
  int rank = g.thread_rank();
  for (int step = g.size() / 2; step > 0; step /= 2) {
    scratch[rank] = value;
    g.sync();
    if (rank < step) value += scratch[rank + step];
    g.sync();
  }
  return rank == 0 ? value : 0;
}

__global__ void tiles(const int* in, int (*out)[N], int* used) {
  __shared__ int scratch[THREADS];
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto octet = cg::tiled_partition<8>(warp);
  int t = block.thread_rank(), i = block.group_index().x * THREADS + t, v = in[i];
  out[0][i] = cg::reduce(warp, v, cg::plus<int>()) + cg::reduce(octet, v, cg::greater<int>());
  out[1][i] = cg::inclusive_scan(warp, v) - 2 * cg::exclusive_scan(octet, v);
  out[2][i] = octet.shfl_xor(v, 5) * 256 + octet.ballot(v & 1) + octet.meta_group_rank();
  out[3][i] = treeSum(cg::tiled_partition(block, 16), scratch + t / 16 * 16, v);
  if (v % 3 == 0) {
    // Each slot is handed out exactly once, however the threads happen to be grouped.
    cg::coalesced_group active = cg::coalesced_threads();
    int base = 0;
    if (active.thread_rank() == 0) base = atomicAdd(used, int(active.size()));
    int slot = active.shfl(base, 0) + active.thread_rank();
    atomicAdd(&out[4][slot], slot + 1);
  }
}

int main() {
  int in[N], out[5][N] = {}, used[1] = {}, *dUsed = upload(used);
  for (int& v : in) v = lcg() % 1000;
  auto dOut = upload(out);
  tiles<<<2, dim3(16, 6)>>>(upload(in), dOut, dUsed);
  cudaMemcpy(out, dOut, sizeof out, cudaMemcpyDeviceToHost);
  cudaMemcpy(used, dUsed, sizeof used, cudaMemcpyDeviceToHost);
  const char* names[] = {"reduce", "scan", "shuffle", "tree", "slots"};
  for (int k = 0; k < 5; k++)
    printf("%s %d %08x\n", names[k], out[k][48], fnv(out[k], sizeof out[k]));
  printf("used %d\n", used[0]);
  return cudaGetLastError() != cudaSuccess;
}
