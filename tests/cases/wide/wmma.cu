// A tiled half-precision WMMA product with padded strides, mixed layouts and scaled accumulators.
#include <cuda_fp16.h>
#include <mma.h>
#include <cstdio>
#include <initializer_list>

using namespace nvcuda;

static unsigned long long seed = 8405;
static unsigned lcg() { return (seed = seed * 6364136223846793005ull + 1) >> 32; }

static unsigned fnv(const void* p, size_t bytes) {
  unsigned h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const unsigned char*)p)[i]) * 16777619u;
  return h;
}

template <class T, size_t N>
static T* upload(const T (&host)[N]) {
  T* dev;
  cudaMalloc(&dev, sizeof host);
  cudaMemcpy(dev, host, sizeof host, cudaMemcpyHostToDevice);
  return dev;
}

constexpr int M = 32, N = 48, K = 64, LDA = K + 8, LDB = K + 16, LDC = N + 8;

__global__ void gemm(const half* a, const half* b, float* c, float alpha, float beta) {
  int row = threadIdx.x / warpSize * 16, col = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> aTile;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> bTile;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum, old;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < K; k += 16) {
    wmma::load_matrix_sync(aTile, a + row * LDA + k, LDA);
    wmma::load_matrix_sync(bTile, b + col * LDB + k, LDB);
    wmma::mma_sync(sum, aTile, bTile, sum);
  }
  float* tile = c + row * LDC + col;
  wmma::load_matrix_sync(old, tile, LDC, wmma::mem_row_major);
  for (int i = 0; i < sum.num_elements; i++) sum.x[i] = alpha * sum.x[i] + beta * old.x[i];
  wmma::store_matrix_sync(tile, sum, LDC, wmma::mem_row_major);
}

int main() {
  half a[M * LDA], b[N * LDB];
  float c[M * LDC];
  for (half& v : a) v = __float2half((int(lcg() % 17) - 8) * 0.5f);
  for (half& v : b) v = __float2half(int(lcg() % 9) - 4.0f);
  for (float& v : c) v = int(lcg() % 101) - 50;
  half *dA = upload(a), *dB = upload(b);
  float* dC = upload(c);
  for (float beta : {0.0f, -3.0f}) {
    gemm<<<N / 16, M / 16 * 32>>>(dA, dB, dC, 0.5f, beta);
    cudaMemcpy(c, dC, sizeof c, cudaMemcpyDeviceToHost);
    int quarters[M * LDC];
    for (int i = 0; i < M * LDC; i++) quarters[i] = int(c[i] * 4);
    printf("beta %g: %d %d %d %08x\n", beta, quarters[1], quarters[LDC], quarters[31 * LDC + 47],
           fnv(quarters, sizeof quarters));
  }
  return cudaGetLastError() != cudaSuccess;
}
