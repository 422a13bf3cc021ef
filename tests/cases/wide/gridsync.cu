// A cooperative launch that steps a ring automaton, with shared state kept across grid.sync().
#include <cooperative_groups.h>
#include <cstdio>
#include <initializer_list>

namespace cg = cooperative_groups;

static unsigned long long seed = 8992;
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

constexpr int BLOCKS = 4, THREADS = 64, N = 600;

__global__ void evolve(unsigned* current, unsigned* next, int steps, unsigned* totals) {
  __shared__ unsigned history[THREADS];
  cg::grid_group grid = cg::this_grid();
  unsigned carried = 0;
  history[threadIdx.x] = 0;
  for (int step = 0; step < steps; step++) {
    for (int i = grid.thread_rank(); i < N; i += grid.size()) {
      next[i] = current[(i + 131) % N] * 3 + (current[(i + N - 1) % N] ^ current[i] >> 2);
      carried += next[i] & 255;
    }
    history[(threadIdx.x + step) % THREADS] += carried;
    grid.sync();
    unsigned* previous = current;
    current = next;
    next = previous;
  }
  atomicAdd(&totals[blockIdx.x], history[threadIdx.x] * (threadIdx.x + 1));
  grid.sync();
  if (grid.thread_rank() == grid.size() - 1)
    for (int b = 0; b < BLOCKS; b++) totals[BLOCKS] = totals[BLOCKS] * 7 + totals[b];
}

int main() {
  unsigned cells[N], totals[BLOCKS + 1] = {};
  for (unsigned& c : cells) c = lcg();
  unsigned *a = upload(cells), *b = upload(cells), *dTotals = upload(totals);
  for (int steps : {2, 10}) {
    void* args[] = {&a, &b, &steps, &dTotals};
    if (cudaLaunchCooperativeKernel((void*)evolve, BLOCKS, THREADS, args) != cudaSuccess) return 1;
    cudaMemcpy(cells, a, sizeof cells, cudaMemcpyDeviceToHost);
    cudaMemcpy(totals, dTotals, sizeof totals, cudaMemcpyDeviceToHost);
    printf("%d steps: cells %08x first %u combined %u\n", steps, fnv(cells, sizeof cells),
           totals[0], totals[BLOCKS]);
  }
  return cudaGetLastError() != cudaSuccess;
}
