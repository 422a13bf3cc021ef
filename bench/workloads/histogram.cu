// A histogram of 2^29 bytes, which each block first counts in shared memory.
#include "workload.cuh"

constexpr int bins = 256;

__global__ void countBytes(const uchar4* __restrict__ pixels, unsigned* histogram, int n) {
  __shared__ unsigned counts[bins];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    const uchar4 pixel = pixels[i];
    atomicAdd(&counts[pixel.x], 1);
    atomicAdd(&counts[pixel.y], 1);
    atomicAdd(&counts[pixel.z], 1);
    atomicAdd(&counts[pixel.w], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
    atomicAdd(&histogram[bin], counts[bin]);
}

int main(int argc, char** argv) {
  const Workload workload(argc, argv);
  const int n = workload.size(1 << 27), blocks = workload.size(2048, 2);
  DeviceArray<unsigned> words(n), histogram(bins);
  fillRandom(words, 1);
  const auto* pixels = reinterpret_cast<const uchar4*>(static_cast<unsigned*>(words));
  const double time = timeOnDevice([&] {
    check(cudaMemsetAsync(histogram, 0, histogram.bytes()));
    countBytes<<<blocks, 256>>>(pixels, histogram, n);
  });
  report("histogram", time, exactChecksum(histogram));
}
