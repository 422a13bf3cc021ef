// The sum of 2^27 floats: a grid-stride loop and shuffles, and then the same for the blocks' sums.
#include "block_reduce.cuh"
#include "workload.cuh"

__global__ void sum(const float* __restrict__ in, float* __restrict__ out, int n) {
  float total = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    total += in[i];
  total = reduceBlock(total, 0, Sum());
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

int main(int argc, char** argv) {
  const Workload workload(argc, argv);
  const int n = workload.size(1 << 27), blocks = workload.size(2048, 2);
  DeviceArray<float> values(n), partial(blocks), total(1);
  fillRandom(values, 1);
  const double time = timeOnDevice([&] {
    sum<<<blocks, 256>>>(values, partial, n);
    sum<<<1, 256>>>(partial, total, blocks);
  });
  report("reduction", time, realChecksum<float>(total, 1e-6));
}
