// The driver API and NVRTC: templates, headers, variables, each way to launch, and refusals.
// flags: -lnvrtc -lcuda
#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(call) ((call) == 0 ? void() : (printf("failed at line %d\n", __LINE__), exit(1)))
#define SHOW(call) printf("%s: %d\n", #call, int(call))

static const char* source = R"(
#include "maths/twice.h"
static __constant__ int offset;
namespace space { __device__ int launches = 10; }
template <class T, int Factor>
__global__ void scale(char first, T* values, short count) {
  if (threadIdx.x == 0) space::launches++;
  if (threadIdx.x < count) values[threadIdx.x] = twice(values[threadIdx.x]) * Factor + first + offset;
})";

static std::string compile(std::string& kernel, std::string& variable) {
  const char* header = "int twice(int x) { return TWO * x; }";
  const char* headerName = "maths/twice.h";
  const char* options[] = {"-default-device", "-D TWO=2", "--std=c++17"};
  nvrtcProgram program;
  const char* name;
  CHECK(nvrtcCreateProgram(&program, source, nullptr, 1, &header, &headerName));
  CHECK(nvrtcAddNameExpression(program, "scale<int, 3>"));
  CHECK(nvrtcAddNameExpression(program, "&space::launches"));
  SHOW(nvrtcGetLoweredName(program, "scale<int, 3>", &name));
  CHECK(nvrtcCompileProgram(program, 3, options));
  SHOW(nvrtcAddNameExpression(program, "offset"));
  SHOW(nvrtcGetLoweredName(program, "scale<int, 4>", &name));
  CHECK(nvrtcGetLoweredName(program, "scale<int, 3>", &name));
  kernel = name;
  CHECK(nvrtcGetLoweredName(program, "&space::launches", &name));
  variable = name;
  size_t bytes;
  CHECK(nvrtcGetPTXSize(program, &bytes));
  std::string module(bytes, '\0');
  CHECK(nvrtcGetPTX(program, module.data()));
  CHECK(nvrtcDestroyProgram(&program));
  return module;
}

static void compileWrongly() {
  nvrtcProgram program;
  const char* option = "--no-such-option";
  CHECK(nvrtcCreateProgram(&program, "\n__global__ void f() { missing(); }", "wrong.cu", 0, 0, 0));
  SHOW(nvrtcCompileProgram(program, 1, &option));
  puts(nvrtcGetErrorString(nvrtcCompileProgram(program, 0, nullptr)));
  size_t bytes;
  CHECK(nvrtcGetProgramLogSize(program, &bytes));
  std::string log(bytes, '\0');
  CHECK(nvrtcGetProgramLog(program, log.data()));
  SHOW(log.find("wrong.cu") != log.npos && log.find("missing") != log.npos);
  CHECK(nvrtcDestroyProgram(&program));
}

static void launchEachWay(CUfunction function, CUdeviceptr values) {
  struct {
    char first;
    CUdeviceptr values;
    short count;
  } packed = {1, values, 3};
  void* arguments[] = {&packed.first, &packed.values, &packed.count};
  size_t bytes = 18;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  CHECK(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  packed.count = 2;
  CHECK(cuLaunchKernel(function, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra));
  SHOW(cuLaunchKernel(function, 1, 1, 1, 2048, 1, 1, 0, nullptr, arguments, nullptr));
  packed.count = 1;
  CHECK(cuFuncSetBlockShape(function, 4, 1, 1));
  CHECK(cuParamSetv(function, 0, &packed, bytes));
  CHECK(cuParamSetSize(function, bytes));
  CHECK(cuLaunchGrid(function, 1, 1));
}

static void print(CUdeviceptr values) {
  int copy[8];
  CHECK(cuMemcpyDtoH(copy, values, sizeof copy));
  for (int value : copy) printf(" %x", value);
  puts("");
}

static void fillAndCopy(CUdeviceptr values) {
  CHECK(cuMemsetD32(values, 0x01020304, 8));
  CHECK(cuMemsetD16Async(values + 2, 0xabcd, 3, nullptr));
  CHECK(cuMemsetD8(values + 31, 0x7f, 1));
  SHOW(cuMemsetD32(values + 2, 0, 1));
  const int rows[2][3] = {{1, 2, 3}, {4, 5, 6}};
  CUDA_MEMCPY2D copy = {};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST;
  copy.srcHost = rows;
  copy.srcPitch = sizeof rows[0];
  copy.srcXInBytes = copy.WidthInBytes = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.dstDevice = values;
  copy.dstPitch = 8;
  copy.dstY = 1;
  copy.Height = 2;
  CHECK(cuMemcpy2D(&copy));
  print(values);
}

int main() {
  std::string kernel, variable;
  const std::string text = compile(kernel, variable);
  printf("%s %s\n", kernel.c_str(), variable.c_str());
  compileWrongly();

  CUcontext context, current;
  CHECK(cuInit(0));
  CHECK(cuCtxGetCurrent(&current));
  SHOW(current == nullptr);
  CHECK(cuCtxCreate(&context, nullptr, 0, 0));
  CHECK(cuCtxPopCurrent(&current));
  SHOW(current == context);
  CHECK(cuCtxPushCurrent(context));

  CUmodule module;
  CUfunction function;
  CUdeviceptr values, address;
  size_t bytes;
  int number = 16;
  SHOW(cuModuleLoad(&module, "no such file"));
  CHECK(cuModuleLoadData(&module, text.c_str()));
  SHOW(cuModuleGetFunction(&function, module, "scale"));
  SHOW(cuMemAlloc(&values, 0));
  CHECK(cuModuleGetFunction(&function, module, kernel.c_str()));
  CHECK(cuModuleGetGlobal(&address, &bytes, module, "offset"));
  CHECK(cuMemcpyHtoD(address, &number, bytes));
  CHECK(cuMemAlloc(&values, 32));
  CHECK(cuMemsetD32(values, 1, 8));
  launchEachWay(function, values);
  print(values);
  CHECK(cuModuleGetGlobal(&address, nullptr, module, variable.c_str()));
  CHECK(cudaMemcpy(&number, (void*)address, sizeof number, cudaMemcpyDeviceToHost));
  SHOW(number);
  fillAndCopy(values);

  const char* name;
  CHECK(cuGetErrorName(cuMemFree(values + 4), &name));
  puts(name);
  SHOW(cudaGetLastError());
  CHECK(cuCtxDestroy(context));
  SHOW(cuMemFree(values) != CUDA_SUCCESS);
}
