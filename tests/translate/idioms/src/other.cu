#include "operations.cuh"
#include "part.cu"

__global__ void negate(int* values, int count) {
  if (threadIdx.x < count) values[threadIdx.x] = minus(values[threadIdx.x]);
}

void addOtherBias(int* values) {
  const int hundred = 100;
  cudaMemcpyToSymbol(bias, &hundred, sizeof hundred);
  addBias<<<1, 4>>>(values);
}
