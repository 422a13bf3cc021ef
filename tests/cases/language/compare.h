// Runs one function on the device and on the host, and prints whether they agree.
#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

#define BOTH __host__ __device__

BOTH inline uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 31)) * 0x9e3779b97f4a7c15ULL + 1;
  return x ^ (x >> 29);
}

template <class Test>
__global__ void evaluate(uint64_t seed, uint64_t* results) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = Test::run(mix(mix(seed + i)));
}

template <class T>
std::vector<T> download(const T* device, size_t count) {
  std::vector<T> host(count);
  if (cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost)) puts("failed");
  return host;
}

template <class T>
T* zeros(size_t count) {
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemset(device, 0, count * sizeof(T));
  return device;
}

template <class T>
void printDigest(const char* name, const T* device, size_t count) {
  uint64_t digest = 0;
  for (const T value : download(device, count)) digest = mix(digest + value);
  printf("%s: %016llx\n", name, static_cast<unsigned long long>(digest));
}

template <class Test>
void compare(const char* name) {
  constexpr unsigned blocks = 3, threads = 70, count = blocks * threads, seed = 2024;
  uint64_t* device = zeros<uint64_t>(count);
  evaluate<Test><<<blocks, threads>>>(seed, device);
  const std::vector<uint64_t> results = download(device, count);
  unsigned same = 0;
  for (unsigned i = 0; i < count; ++i) same += results[i] == Test::run(mix(mix(seed + i)));
  printf("%u of %u as on the host, ", same, count);
  printDigest(name, device, count);
}
