// CUB block load, scan, sort and warp reduce, device-wide sum and radix sort, and cuda::atomic.
#include <cstdio>
#include <cub/cub.cuh>
#include <cuda/atomic>

static unsigned long long seed = 7024;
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

constexpr int THREADS = 64, ITEMS = 4, TILE = THREADS * ITEMS, BLOCKS = 5, N = BLOCKS * TILE;

__global__ void perTile(const int* in, int* scanned, int* sorted, int* largestWarpSum) {
  using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_TRANSPOSE>;
  using Scan = cub::BlockScan<int, THREADS>;
  using Sort = cub::BlockRadixSort<int, THREADS, ITEMS>;
  using Reduce = cub::WarpReduce<int>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
    Reduce::TempStorage reduce[THREADS / 32];
  } temp;
  int items[ITEMS], prefix[ITEMS], base = blockIdx.x * TILE;
  Load(temp.load).Load(in + base, items);
  __syncthreads();
  Scan(temp.scan).ExclusiveSum(items, prefix);
  cub::StoreDirectBlocked(threadIdx.x, scanned + base, prefix);
  __syncthreads();
  Sort(temp.sort).Sort(items);
  cub::StoreDirectBlocked(threadIdx.x, sorted + base, items);
  __syncthreads();
  int sum = Reduce(temp.reduce[threadIdx.x / 32]).Sum(items[0]);
  cuda::atomic_ref<int, cuda::thread_scope_device> largest(*largestWarpSum);
  if (threadIdx.x % 32 == 0) largest.fetch_max(sum, cuda::memory_order_relaxed);
}

static void show(const char* name, const int* dev) {
  int v[N];
  cudaMemcpy(v, dev, sizeof v, cudaMemcpyDeviceToHost);
  printf("%s %d %d %08x\n", name, v[1], v[N - 1], fnv(v, sizeof v));
}

int main() {
  int in[N], totals[2] = {};
  for (int& v : in) v = int(lcg() % 200001) - 100000;
  int *dIn = upload(in), *a = upload(in), *b = upload(in), *dTotals = upload(totals);
  perTile<<<BLOCKS, THREADS>>>(dIn, a, b, dTotals);
  show("block scan", a);
  show("block sort", b);

  size_t sumBytes = 0, sortBytes = 0;
  cub::DeviceReduce::Sum(nullptr, sumBytes, dIn, dTotals + 1, N);
  cub::DeviceRadixSort::SortKeysDescending(nullptr, sortBytes, dIn, a, N);
  void* temp;
  cudaMalloc(&temp, sumBytes + sortBytes);
  cub::DeviceReduce::Sum(temp, sumBytes, dIn, dTotals + 1, N);
  cub::DeviceRadixSort::SortKeysDescending(temp, sortBytes, dIn, a, N);
  show("device sort", a);
  cudaMemcpy(totals, dTotals, sizeof totals, cudaMemcpyDeviceToHost);
  printf("largest warp sum %d total %d\n", totals[0], totals[1]);
  return cudaGetLastError() != cudaSuccess;
}
