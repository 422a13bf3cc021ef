// libcu++'s barrier in shared memory, and its half precision.
#include <cuda_fp16.h>

#include <cstdio>
#include <cuda/barrier>
#include <cuda/std/cmath>

__managed__ int out[64];

__global__ void rotate() {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int ring[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  int value = threadIdx.x;
  for (int round = 0; round < 3; ++round) {
    ring[threadIdx.x] = value;
    barrier.arrive_and_wait();
    value = ring[(threadIdx.x + 33) % 64];
    barrier.arrive_and_wait();
  }
  out[threadIdx.x] = int(cuda::std::sqrt(__half(float(value % 8 * (value % 8))))) + value * 10;
}

int main() {
  rotate<<<1, 64>>>();
  cudaDeviceSynchronize();
  printf("%d %d\n", out[0], out[63]);
}
