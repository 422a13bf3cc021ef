#include <hip/hip_runtime.h>

#include <cstdio>

extern __device__ int factor;
__device__ int scaled(int x);

static __global__ void scale(int* value) { *value = scaled(*value) + factor; }

int main() {
  int* device = nullptr;
  int value = 6;
  hipMalloc(&device, sizeof value);
  hipMemcpy(device, &value, sizeof value, hipMemcpyHostToDevice);
  hipMemcpyToSymbol(HIP_SYMBOL(factor), &value, sizeof value);
  hipLaunchKernelGGL(scale, dim3(1), dim3(1), 0, 0, device);
  hipMemcpy(&value, device, sizeof value, hipMemcpyDeviceToHost);
  printf("%d\n", value);
}
