// A banded sparse matrix in CSR form times a vector: 2^21 rows of 8 to 56 entries, a warp for each.
#include "block_reduce.cuh"
#include "workload.cuh"

constexpr int band = 16384;

__global__ void chooseColumns(const int* offsets, int* columns, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  const int first = offsets[row], count = offsets[row + 1] - first, gap = band / count;
  for (int k = 0; k < count; ++k)
    columns[first + k] = (row + k * gap + randomBits(first + k, 3) % gap) % rows;
}

__global__ void multiply(const int* __restrict__ offsets, const int* __restrict__ columns,
                         const float* __restrict__ values, const float* __restrict__ x,
                         float* __restrict__ y, int rows) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int k = offsets[row] + lane; k < offsets[row + 1]; k += 32) sum += values[k] * x[columns[k]];
  sum = reduceWarp(sum, Sum());
  if (lane == 0) y[row] = sum;
}

int main(int argc, char** argv) {
  const int rows = Workload(argc, argv).size(1 << 21);
  const std::vector<int> hostOffsets = randomOffsets(rows, 8, 56);
  DeviceArray<int> offsets(hostOffsets), columns(hostOffsets.back());
  DeviceArray<float> values(columns.size()), x(rows), y(rows);
  chooseColumns<<<blocksFor(rows, 256), 256>>>(offsets, columns, rows);
  fillRandom(values, 1);
  fillRandom(x, 2);
  const double time = timeOnDevice(
      [&] { multiply<<<blocksFor(rows, 8), 256>>>(offsets, columns, values, x, y, rows); });
  report("spmv", time, realChecksum<float>(y, 2e-6));
}
