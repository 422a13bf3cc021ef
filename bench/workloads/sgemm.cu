// The product of two 4096 x 4096 matrices of floats. A block makes a tile of 128 x 128 from slices
// in shared memory, and a thread keeps 8 x 8 of it in registers.
#include "workload.cuh"

constexpr int tile = 128;
constexpr int depth = 8;
constexpr int patch = 8;
constexpr int across = tile / patch;
constexpr int threads = across * across;

__global__ void __launch_bounds__(threads)
    sgemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ __align__(16) float sliceA[depth][tile];
  __shared__ __align__(16) float sliceB[depth][tile];
  const int row = threadIdx.x / across * patch, column = threadIdx.x % across * patch;
  const int rowA = threadIdx.x / (depth / 4), columnA = threadIdx.x % (depth / 4) * 4;
  const int rowB = threadIdx.x / (tile / 4), columnB = threadIdx.x % (tile / 4) * 4;
  a += blockIdx.y * tile * n;
  b += blockIdx.x * tile;
  c += blockIdx.y * tile * n + blockIdx.x * tile;

  float sums[patch][patch] = {};
  for (int start = 0; start < n; start += depth) {
    const float4 fromA = *reinterpret_cast<const float4*>(&a[rowA * n + start + columnA]);
    sliceA[columnA][rowA] = fromA.x;
    sliceA[columnA + 1][rowA] = fromA.y;
    sliceA[columnA + 2][rowA] = fromA.z;
    sliceA[columnA + 3][rowA] = fromA.w;
    *reinterpret_cast<float4*>(&sliceB[rowB][columnB]) =
        *reinterpret_cast<const float4*>(&b[(start + rowB) * n + columnB]);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; ++k) {
      float left[patch], right[patch];
      for (int i = 0; i < patch; ++i) left[i] = sliceA[k][row + i];
      for (int j = 0; j < patch; ++j) right[j] = sliceB[k][column + j];
      for (int i = 0; i < patch; ++i) {
        for (int j = 0; j < patch; ++j) sums[i][j] += left[i] * right[j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < patch; ++i) {
    for (int j = 0; j < patch; j += 4) {
      *reinterpret_cast<float4*>(&c[(row + i) * n + column + j]) =
          make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
    }
  }
}

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(4096, 3, tile);
  DeviceArray<float> a(n * n), b(n * n), c(n * n);
  fillRandom(a, 1);
  fillRandom(b, 2);
  const double time =
      timeOnDevice([&] { sgemm<<<dim3(n / tile, n / tile), threads>>>(a, b, c, n); });
  report("sgemm", time, realChecksum<float>(c, 2e-5));
}
