// Loads what a makefile would build with `smeltcc -fatbin scale.cu -o scale64.fatbin`.
#include <cuda.h>
#include <stdio.h>

int main() {
  CUmodule module;
  CUfunction scale;
  CUdeviceptr device;
  int value = 7;
  void* arguments[] = {&device};
  if (cuModuleLoad(&module, "./scale64.fatbin") != CUDA_SUCCESS) return 1;
  cuModuleGetFunction(&scale, module, "scale");
  cuMemAlloc(&device, sizeof value);
  cuMemcpyHtoD(device, &value, sizeof value);
  cuLaunchKernel(scale, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  cuMemcpyDtoH(&value, device, sizeof value);
  printf("%d\n", value);
}
