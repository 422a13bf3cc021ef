// Device malloc: churn in many sizes, a full heap, and small blocks that join into a large one.
#include <cstdio>

constexpr int BLOCKS = 6, THREADS = 96, HEAP = 8 << 20;

__device__ unsigned* held[BLOCKS * THREADS];
__managed__ int damaged, misaligned, refused;

__device__ unsigned lengthOf(unsigned seed) {
  return 1 + seed * 2654435761u % (seed % 16 ? 40 : 900);
}

// Each round frees what another thread got in the last one.
__global__ void churn(unsigned round, bool isLast) {
  const unsigned slot = (blockIdx.x * THREADS + threadIdx.x + 37 * round) % (BLOCKS * THREADS);
  unsigned* block = held[slot];
  for (int step = 0; step < 4; step++) {
    if (block != nullptr) {
      for (unsigned i = 0; i < lengthOf(block[0]); i++) {
        if (block[i] != block[0] + i) atomicAdd(&damaged, 1);
      }
    }
    free(block);
    if (isLast) return;
    const unsigned seed = slot * 1000 + round * 4 + step;
    block = (unsigned*)malloc(lengthOf(seed) * sizeof(unsigned));
    if (block == nullptr) atomicAdd(&refused, 1);
    if ((size_t)block % 16 != 0) atomicAdd(&misaligned, 1);
    for (unsigned i = 0; block != nullptr && i < lengthOf(seed); i++) block[i] = seed + i;
  }
  held[slot] = block;
}

struct Link {
  Link* next;
  char filling[4000];
};
__managed__ int links;

__global__ void fill() {
  Link* chain = nullptr;
  while (Link* link = (Link*)malloc(sizeof(Link))) {
    link->next = chain;
    chain = link;
    atomicAdd(&links, 1);
  }
  __syncthreads();
  while (Link* link = chain) {
    chain = link->next;
    free(link);
  }
}

__global__ void take(size_t bytes) {
  char* block = new char[bytes];
  printf("%llu bytes: %s\n", (unsigned long long)bytes, block ? "granted" : "null");
  delete[] block;
}

int main() {
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, HEAP);
  for (unsigned round = 0; round <= 3; round++) churn<<<BLOCKS, THREADS>>>(round, false);
  fill<<<1, 64>>>();
  cudaDeviceSynchronize();
  printf("filled most of the heap: %d\n", links * sizeof(Link) > HEAP / 2);
  for (unsigned round = 4; round <= 40; round++) churn<<<BLOCKS, THREADS>>>(round, round == 40);
  for (size_t bytes : {size_t(HEAP / 2), size_t(HEAP) * 4, size_t(1) << 36}) take<<<1, 1>>>(bytes);
  cudaDeviceSynchronize();
  printf("damaged %d, misaligned %d, refused %d\n", damaged, misaligned, refused);
  printf("resizing: %s\n", cudaGetErrorName(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * HEAP)));
}
