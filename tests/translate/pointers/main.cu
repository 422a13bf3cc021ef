// Programs that treat a kernel as a value, or repeat its type.
#include <cstdio>

#define RUN(kernel, threads, values) kernel<<<1, threads>>>(values)

template <int amount>
__global__ void add(int* values) {
  values[threadIdx.x] += amount;
}
template __global__ void add<100>(int*);

__global__ void twice(int* values) { values[threadIdx.x] *= 2; }
__global__ void negate(int* __restrict__ values) { *values = -*values; }

__device__ int next(int x) { return x + 1; }
__device__ int (*step)(int) = next;

__global__ void indirect(int* values) { values[threadIdx.x] = step(values[threadIdx.x]); }

// Objective-C has a type of this name.
int id = 2;

int main() {
  int* values = nullptr;
  cudaMallocManaged(&values, 2 * sizeof(int));
  values[0] = 1;
  values[1] = 2;
  void (*const kernels[])(int*) = {add<3>, twice};
  for (int index = 0; index < 2; ++index) kernels[index]<<<1, id>>>(values);
  RUN(add<100>, 2, values);
  RUN(indirect, 1, values);
  RUN(negate, 1, values);
  void* arguments[] = {&values};
  cudaLaunchKernel(twice, 1, 2, arguments);
  cudaDeviceSynchronize();
  printf("%d %d\n", values[0], values[1]);
}
