// The product of two 4096 x 4096 matrices of halves, in float, by WMMA. A block makes a tile of
// 128 x 128 from slices in shared memory, and each of its eight warps 64 x 32 of it.
#include <cuda_fp16.h>
#include <mma.h>

#include "workload.cuh"

namespace wmma = nvcuda::wmma;

constexpr int tile = 128;
constexpr int depth = 32;
constexpr int threads = 256;
constexpr int padding = 8;  // Against bank conflicts.
constexpr int down = 4, across = 2;

template <int Rows, int Columns>
__device__ void copySlice(half (&slice)[Rows][Columns + padding], const half* matrix, int n) {
  constexpr int perVector = sizeof(int4) / sizeof(half);
  for (int i = threadIdx.x * perVector; i < Rows * Columns; i += threads * perVector) {
    const int row = i / Columns, column = i % Columns;
    *reinterpret_cast<int4*>(&slice[row][column]) =
        *reinterpret_cast<const int4*>(&matrix[row * n + column]);
  }
}

__global__ void __launch_bounds__(threads)
    gemm(const half* __restrict__ a, const half* __restrict__ b, float* __restrict__ c, int n) {
  __shared__ __align__(32) half sliceA[tile][depth + padding];
  __shared__ __align__(32) half sliceB[depth][tile + padding];
  const int warp = threadIdx.x / 32;
  const int row = warp / 4 * 16 * down, column = warp % 4 * 16 * across;

  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[down][across];
  for (int i = 0; i < down; ++i) {
    for (int j = 0; j < across; ++j) wmma::fill_fragment(sums[i][j], 0.0f);
  }
  for (int start = 0; start < n; start += depth) {
    copySlice<tile, depth>(sliceA, a + blockIdx.y * tile * n + start, n);
    copySlice<depth, tile>(sliceB, b + start * n + blockIdx.x * tile, n);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < depth; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left[down];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right[across];
#pragma unroll
      for (int i = 0; i < down; ++i)
        wmma::load_matrix_sync(left[i], &sliceA[row + 16 * i][k], depth + padding);
#pragma unroll
      for (int j = 0; j < across; ++j)
        wmma::load_matrix_sync(right[j], &sliceB[k][column + 16 * j], tile + padding);
#pragma unroll
      for (int i = 0; i < down; ++i) {
#pragma unroll
        for (int j = 0; j < across; ++j) wmma::mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
      }
    }
    __syncthreads();
  }
  c += (blockIdx.y * tile + row) * n + blockIdx.x * tile + column;
#pragma unroll
  for (int i = 0; i < down; ++i) {
#pragma unroll
    for (int j = 0; j < across; ++j)
      wmma::store_matrix_sync(c + 16 * (i * n + j), sums[i][j], n, wmma::mem_row_major);
  }
}

int main(int argc, char** argv) {
  const int n = Workload(argc, argv).size(4096, 3, tile);
  DeviceArray<half> a(n * n), b(n * n);
  DeviceArray<float> c(n * n);
  fillRandom(a, 1);
  fillRandom(b, 2);
  const double time =
      timeOnDevice([&] { gemm<<<dim3(n / tile, n / tile), threads>>>(a, b, c, n); });
  report("wmma_gemm", time, realChecksum<float>(c, 1e-4));
}
