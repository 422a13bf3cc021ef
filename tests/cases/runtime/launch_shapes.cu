// Grids too long for one dispatch, large arguments, and more shapes than the runtime keeps built.
#include "show.h"

__device__ unsigned total;

__global__ void countBlocks() {
  const unsigned mixed = blockIdx.x * 3 + blockIdx.y * 5 + blockIdx.z * 7 + gridDim.x;
  atomicAdd(&total, mixed * mixed);
}

struct Large {
  unsigned words[1000];
};

__global__ void sumLarge(char first, Large large, short last) {
  atomicAdd(&total, large.words[threadIdx.x * 31] + first + last);
}

__global__ void reverse(unsigned count) {
  extern __shared__ unsigned words[];
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) words[i] = i * i;
  __syncthreads();
  atomicAdd(&total, words[count - 1 - threadIdx.x] * (threadIdx.x + 1));
}

static void show(const char* name) {
  unsigned value = 0;
  const cudaError_t status = cudaMemcpyFromSymbol(&value, total, sizeof value);
  printf("%s: %d %d %u\n", name, cudaGetLastError(), status, value);
}

static unsigned launchAndReturn(unsigned value) {
  countBlocks<<<3, 2>>>();
  return value;
}

int main() {
  countBlocks<<<dim3(70000, 2, 2), 1>>>();
  show("long grid");
  Large large;
  for (unsigned round = 0; round < 600; ++round) {
    for (unsigned i = 0; i < 1000; ++i) large.words[i] = i * round;
    sumLarge<<<1, 32>>>(round % 100, large, -3);
  }
  show("large arguments");
  for (unsigned count = 32; count < 3000; count += 13) reverse<<<2, 32, count * 4>>>(count);
  show("shared sizes");
  for (unsigned threads = 1; threads <= 70; ++threads) countBlocks<<<2, threads>>>();
  countBlocks<<<2, 1>>>();
  show("block sizes");
  reverse<<<1, 32, 256>>>(launchAndReturn(64));
  show("nested launch");
  SHOW(cudaDeviceReset());
  show("after a reset");
}
