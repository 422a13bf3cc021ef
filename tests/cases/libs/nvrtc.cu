// A kernel compiled by NVRTC with two macro settings, loaded as PTX and run through the driver API.
// flags: -lnvrtc -lcuda
#include <cuda.h>
#include <nvrtc.h>
#include <cstdio>
#include <cstdlib>
#include <string>

#define CHECK(call) ((call) == 0 ? void() : (printf("failed at line %d\n", __LINE__), exit(1)))

static unsigned long long seed = 3072;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

static const char* source = R"(
extern "C" __global__ void window(const int *in, int *out, short bias, long long scale, int n) {
  extern __shared__ int tile[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  long long sum = bias;
  for (int k = 0; k < TAPS; k++) sum += tile[(threadIdx.x + k) % blockDim.x] * (k + 1);
  if (i < n) out[i] = sum * scale >> 32;
})";

static std::string compile(const char* define) {
  nvrtcProgram program;
  const char* options[] = {"--gpu-architecture=compute_75", define};
  CHECK(nvrtcCreateProgram(&program, source, "window.cu", 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(program, 2, options));
  size_t size;
  CHECK(nvrtcGetPTXSize(program, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(program, ptx.data()));
  CHECK(nvrtcDestroyProgram(&program));
  return ptx;
}

int main() {
  const std::string variants[] = {compile("-DTAPS=3"), compile("-DTAPS=10")};
  CUdevice device;
  CUcontext context;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&device, 0));
  CHECK(cuDevicePrimaryCtxRetain(&context, device));
  CHECK(cuCtxSetCurrent(context));

  int values[200], n = 200;
  for (int& v : values) v = lcg() % 1000;
  CUdeviceptr in, out;
  CHECK(cuMemAlloc(&in, sizeof values));
  CHECK(cuMemAlloc(&out, sizeof values));
  CHECK(cuMemcpyHtoD(in, values, sizeof values));
  for (const std::string& ptx : variants) {
    CUmodule module;
    CUfunction window;
    CHECK(cuModuleLoadData(&module, ptx.c_str()));
    CHECK(cuModuleGetFunction(&window, module, "window"));
    short bias = -2500;
    long long scale = 0x380000001;
    void* args[] = {&in, &out, &bias, &scale, &n};
    CHECK(cuLaunchKernel(window, 5, 1, 1, 48, 1, 1, 48 * sizeof(int), nullptr, args, nullptr));
    CHECK(cuCtxSynchronize());
    CHECK(cuMemcpyDtoH(values, out, sizeof values));
    printf("window %d %d %08x\n", values[0], values[n - 1], fnv(values, sizeof values));
    CHECK(cuModuleUnload(module));
  }
  CHECK(cuMemFree(in));
  CHECK(cuMemFree(out));
  CHECK(cuDevicePrimaryCtxRelease(device));
  return 0;
}
