// More shared memory than an Apple GPU has, and more than Vulkan offers on any.
#include <cstdio>
#include <vector>

constexpr int threads = 96;

__device__ unsigned blockNumber() {
  return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

// Each thread reads what others wrote, as words and as bytes, and all count into the last word.
__device__ unsigned exchange(unsigned* words, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) words[i] = i * 2654435761u + blockNumber();
  __syncthreads();
  unsigned sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    sum = sum * 31 + words[count - 1 - i] + reinterpret_cast<unsigned char*>(words)[3 * i];
  }
  __syncthreads();
  atomicAdd(&words[count - 1], sum);
  __syncthreads();
  return words[count - 1];
}

__global__ void allStatic(unsigned* sums) {
  __shared__ unsigned words[48 * 1024 / 4];
  const unsigned sum = exchange(words, 48 * 1024 / 4);
  if (threadIdx.x == 0) sums[blockNumber()] = sum;
}

__global__ void withDynamic(unsigned* sums, int count) {
  __shared__ float halves;
  extern __shared__ unsigned words[];
  if (threadIdx.x == 0) halves = 0;
  __syncthreads();
  atomicAdd(&halves, 0.5f);
  const unsigned sum = exchange(words, count);
  if (threadIdx.x == 0) sums[blockNumber()] = sum + unsigned(halves);
}

__global__ void usesNone(unsigned* sums) { sums[blockNumber()] = blockNumber() + 1; }

void report(const char* name, unsigned* sums, int blocks) {
  std::vector<unsigned> host(blocks);
  const cudaError_t launch = cudaGetLastError();
  cudaMemcpy(host.data(), sums, blocks * sizeof(unsigned), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (const unsigned sum : host) hash = hash * 16777619 ^ sum;
  printf("%s: %08x %s\n", name, hash, cudaGetErrorName(launch));
}

int main() {
  unsigned* sums;
  cudaMalloc(&sums, 1000 * sizeof(unsigned));
  allStatic<<<dim3(3, 2, 4), threads>>>(sums);
  report("48 KiB static", sums, 24);
  withDynamic<<<5, threads, 4096>>>(sums, 1024);
  report("4 KiB dynamic", sums, 5);
  withDynamic<<<dim3(2, 7), threads, 40000>>>(sums, 10000);
  report("40000 B dynamic", sums, 14);
  cudaFuncSetAttribute(withDynamic, cudaFuncAttributeMaxDynamicSharedMemorySize, 90000);
  withDynamic<<<dim3(10, 9, 10), threads, 90000>>>(sums, 2250);
  report("90000 B, many blocks", sums, 900);
  withDynamic<<<3, threads, 90000>>>(sums, 22500);
  report("90000 B, all used", sums, 3);
  usesNone<<<8, 1, 48 * 1024>>>(sums);
  report("48 KiB unused", sums, 8);
}
