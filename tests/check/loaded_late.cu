// Compiles a faulty kernel with --check, and loads it once the device is open.
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

int main() {
  const char* source = "extern \"C\" __global__ void store(int* to) {\n  *to = 1;\n}";
  const char* option = "--check";
  nvrtcProgram program;
  size_t size = 0;
  nvrtcCreateProgram(&program, source, "late.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 1, &option);
  nvrtcGetPTXSize(program, &size);
  std::string text(size, 0);
  nvrtcGetPTX(program, text.data());

  CUmodule module;
  CUfunction kernel;
  int* nowhere = nullptr;
  void* arguments[] = {&nowhere};
  cudaFree(nullptr);
  cuModuleLoadData(&module, text.c_str());
  cuModuleGetFunction(&kernel, module, "store");
  const CUresult status = cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  puts(status == CUDA_SUCCESS ? "launched" : "refused");
}
