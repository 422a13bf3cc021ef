// Each entry is an index under two bits of flags, which its conversion to bytes drops.
#include <cstdio>

constexpr unsigned threads = 64;

__device__ unsigned atByte(const unsigned* array, unsigned offset) {
  return *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(array) + offset);
}

__global__ void lookUp(unsigned* entries) {
  __shared__ unsigned shared[3 * threads];
  unsigned local[threads];
  const unsigned t = threadIdx.x;
  for (unsigned i = 0; i < 3; ++i) shared[3 * t + i] = 3 * t + i;
  for (unsigned i = 0; i < threads; ++i) local[i] = i;
  __syncthreads();
  unsigned& entry = entries[t];
  entry = atByte(shared, entry << 2) + atByte(shared, entry * 12 + 4) + atByte(local, entry * 4);
}

int main() {
  unsigned* entries = nullptr;
  cudaMallocManaged(&entries, threads * sizeof *entries);
  for (unsigned t = 0; t < threads; ++t) entries[t] = t | t << 30;
  lookUp<<<1, threads>>>(entries);
  const cudaError_t status = cudaDeviceSynchronize();
  unsigned right = 0;
  for (unsigned t = 0; t < threads; ++t) right += entries[t] == 5 * t + 1;
  printf("%s, %u of %u right\n", cudaGetErrorName(status), right, threads);
}
