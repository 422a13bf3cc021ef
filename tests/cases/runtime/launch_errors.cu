// The status of launches, function attributes and device calls that are wrong or unusual.
#include "show.h"

__global__ void plain(int* out) { *out = 1; }
__global__ void __launch_bounds__(64) bounded(int* out) { *out = 2; }

__global__ void sharing(int* out) {
  __shared__ int fixed[256];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[threadIdx.x] = threadIdx.x;
  __syncthreads();
  *out = fixed[*out & 255] + dynamic[1];
}

static void notAKernel() {}

static void launches(int* out) {
  void* arguments[] = {&out};
  SHOW_LAUNCH(plain<<<0, 1>>>(out));
  SHOW_LAUNCH(plain<<<1, 0>>>(out));
  SHOW_LAUNCH(plain<<<1, 1024>>>(out));
  SHOW_LAUNCH(plain<<<1, 1025>>>(out));
  SHOW_LAUNCH(plain<<<1, dim3(32, 32, 2)>>>(out));
  SHOW_LAUNCH(plain<<<1, dim3(1, 1, 65)>>>(out));
  SHOW_LAUNCH(plain<<<dim3(1, 65536), 1>>>(out));
  SHOW_LAUNCH(plain<<<0x80000000u, 1>>>(out));
  SHOW_LAUNCH(bounded<<<1, 64>>>(out));
  SHOW_LAUNCH(bounded<<<1, 65>>>(out));
  SHOW_LAUNCH(sharing<<<1, 32, 16 * 1024>>>(out));
  SHOW_LAUNCH(sharing<<<1, 32, 47 * 1024 + 1>>>(out));
  SHOW(cudaLaunchKernel(plain, 1, 1, arguments));
  SHOW(cudaLaunchKernel(notAKernel, 1, 1, arguments));
  SHOW(cudaLaunchKernel((const void*)nullptr, 1, 1, arguments, 0, 0));
}

static void attributes(int* out) {
  cudaFuncAttributes is = {};
  int blocks = -1, size = -1;
  SHOW(cudaFuncGetAttributes(&is, sharing));
  printf("shared %zu local %zu\n", is.sharedSizeBytes, is.localSizeBytes);
  SHOW(cudaFuncGetAttributes(&is, bounded));
  printf("threads %d\n", is.maxThreadsPerBlock);
  SHOW(cudaFuncGetAttributes(nullptr, plain));
  SHOW(cudaFuncGetAttributes(&is, notAKernel));
  SHOW(cudaFuncSetAttribute(sharing, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaFuncSetAttribute(sharing, cudaFuncAttributeMaxDynamicSharedMemorySize, 512));
  SHOW_LAUNCH(sharing<<<1, 32, 512>>>(out));
  SHOW_LAUNCH(sharing<<<1, 32, 1024>>>(out));
  SHOW(cudaFuncSetAttribute(sharing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  SHOW(cudaFuncSetCacheConfig(sharing, cudaFuncCachePreferShared));
  for (int threads : {1, 33, 256, 1024, 1025}) {
    const cudaError_t status =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, plain, threads, 0);
    printf("occupancy of %d: %d %d\n", threads, status, blocks);
  }
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, plain, 0, 0));
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, plain, 32, 1 << 20));
  printf("blocks %d\n", blocks);
  SHOW(cudaOccupancyMaxPotentialBlockSize(&blocks, &size, plain));
  printf("best %d\n", size);
  SHOW(cudaOccupancyMaxPotentialBlockSize(&blocks, &size, bounded));
  printf("best %d\n", size);
}

static void devices() {
  cudaDeviceProp is;
  int value = 0;
  size_t limit = 0;
  SHOW(cudaGetDeviceProperties(&is, 0));
  printf("warp %d threads %d block %d %d %d grid %d %d %d constant %zu\n", is.warpSize,
         is.maxThreadsPerBlock, is.maxThreadsDim[0], is.maxThreadsDim[1], is.maxThreadsDim[2],
         is.maxGridSize[0], is.maxGridSize[1], is.maxGridSize[2], is.totalConstMem);
  SHOW(cudaGetDeviceProperties(&is, 99));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaGetDeviceCount(nullptr));
  SHOW(cudaSetDevice(99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 99));
  SHOW(cudaDeviceEnablePeerAccess(0, 0));
  SHOW(cudaDeviceDisablePeerAccess(0));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  printf("stack %zu\n", limit);
  SHOW(cudaDeviceGetLimit(&limit, cudaLimit(77)));
  printf("%s, %s\n", cudaGetErrorName(cudaError_t(12345)), cudaGetErrorString(cudaError_t(12345)));

  cudaSetDevice(99);
  cudaGetDevice(&value);
  printf("a success keeps the last error: %d\n", cudaGetLastError());
}

int main() {
  int* out;
  cudaMalloc(&out, sizeof *out);
  launches(out);
  attributes(out);
  devices();
  SHOW(cudaDeviceSynchronize());
}
