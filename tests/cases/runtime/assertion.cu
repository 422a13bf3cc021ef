// A failed assertion is an error that stays.
#include <cassert>

#include "show.h"

__global__ void insist(int value) { assert(value > 0); }

int main() {
  void *early, *late;
  int count = 0;
  cudaDeviceProp properties;
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaMalloc(&early, 4);
  insist<<<2, 2>>>(1);
  SHOW(cudaDeviceSynchronize());
  insist<<<2, 2>>>(0);
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaMalloc(&late, 4));
  SHOW(cudaMemcpy(&count, early, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaStreamQuery(0));
  SHOW(cudaEventRecord(event));
  SHOW_LAUNCH(insist<<<1, 1>>>(1));
  SHOW(cudaGetDeviceCount(&count));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaFree(early));
  SHOW(cudaDeviceReset());
}
