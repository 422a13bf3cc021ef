// A trap fails the launch.
#include "show.h"

__global__ void stop(int value) {
  if (threadIdx.x == value) __trap();
}

int main() {
  stop<<<1, 8>>>(8);
  SHOW(cudaDeviceSynchronize());
  stop<<<1, 8>>>(3);
  SHOW(cudaDeviceSynchronize());
}
