#include <mma.h>

#include "operations.cuh"
#include "part.cu"

__device__ auto widened(short x) { return x + 0L; }
static_assert(sizeof(widened(0)) == sizeof(long));

// The host reads a constant of a class that only the device can make.
struct Tile {
  static constexpr int threads = 4;
  unsigned block = blockIdx.x;
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sums;
};

__global__ void negate(int* values, int count) {
  if (threadIdx.x < count) values[threadIdx.x] = minus(values[threadIdx.x]);
}

void addOtherBias(int* values) {
  const int hundred = 100;
  cudaMemcpyToSymbol(bias, &hundred, sizeof hundred);
  addBias<<<1, Tile::threads>>>(values);
}
