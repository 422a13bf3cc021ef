// The softmax of 16,384 rows of 4096 floats, with a block for each row.
#include "block_reduce.cuh"
#include "workload.cuh"

struct Maximum {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

__global__ void softmax(const float* __restrict__ in, float* __restrict__ out, int columns,
                        float scale) {
  in += static_cast<size_t>(blockIdx.x) * columns;
  out += static_cast<size_t>(blockIdx.x) * columns;
  float largest = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) largest = fmaxf(largest, in[i]);
  largest = reduceBlock(largest, -INFINITY, Maximum());
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) sum += expf(scale * (in[i] - largest));
  const float inverse = 1 / reduceBlock(sum, 0, Sum());
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[i] = expf(scale * (in[i] - largest)) * inverse;
}

int main(int argc, char** argv) {
  const int rows = Workload(argc, argv).size(16384), columns = 4096;
  DeviceArray<float> in(rows * columns), out(in.size());
  fillRandom(in, 1);
  const double time = timeOnDevice([&] { softmax<<<rows, 256>>>(in, out, columns, 4); });
  report("softmax", time, realChecksum<float>(out, 5e-6));
}
