// An object with static storage may use the device as it is built and destroyed.
#include "show.h"

__global__ void add(int* value, int amount) { *value += amount; }

struct Counter {
  Counter() {
    cudaMalloc(&value, sizeof *value);
    cudaMemset(value, 0, sizeof *value);
  }

  ~Counter() {
    int result = 0;
    add<<<1, 1>>>(value, 100);
    SHOW(cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost));
    printf("%d\n", result);
    SHOW(cudaFree(value));
  }

  int* value;
};

int main() {
  static Counter counter;
  add<<<1, 1>>>(counter.value, 1);
}
