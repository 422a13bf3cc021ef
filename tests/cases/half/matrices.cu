// WMMA with each type, shape and layout. The operands are small and whole, so every sum is exact.
#include <mma.h>

#include "values.h"

using namespace nvcuda;
using Rows = wmma::row_major;
using Columns = wmma::col_major;

constexpr unsigned stride = 48, tileSize = 32 * stride;

template <class Fragment>
__device__ void prepare(Fragment&) {}
template <class Use, class Layout>
__device__ void prepare(wmma::fragment<Use, 16, 16, 8, wmma::precision::tf32, Layout>& tile) {
  for (int i = 0; i < tile.num_elements; i++)
    tile.x[i] = wmma::__float_to_tf32(tile.x[i] * 1.0007F);
}

/// The second warp alone works, and passes its result through shared memory.
template <int M, int N, int K, class Type, class LayoutA, class LayoutB, class Stored, class Sum>
__global__ void multiply(const Stored* a, const Stored* b, Sum* c, wmma::layout_t layout,
                         int* counts) {
  __shared__ __align__(32) Sum staged[M * N];
  if (threadIdx.x < 32) return;
  wmma::fragment<wmma::matrix_a, M, N, K, Type, LayoutA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Type, LayoutB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
  wmma::load_matrix_sync(left, a, stride);
  wmma::load_matrix_sync(right, b, stride);
  wmma::load_matrix_sync(sum, c, stride, layout);
  prepare(left);
  if constexpr (std::is_same_v<Stored, unsigned char>) {
    wmma::fill_fragment(sum, 0x7ffc0000);
    wmma::mma_sync(sum, left, right, sum, true);
  } else {
    wmma::mma_sync(sum, left, right, sum);
  }
  const unsigned packed = layout == wmma::mem_row_major ? N : M;
  wmma::store_matrix_sync(staged, sum, packed, layout);
  __syncwarp();
  for (unsigned i = threadIdx.x % 32; i < M * N; i += 32) c[i] = staged[i];
  counts[0] = left.num_elements;
  counts[1] = right.num_elements;
  counts[2] = sum.num_elements;
}

template <class T>
T* randomTile() {
  std::vector<T> tile(tileSize);
  for (T& each : tile) each = T(sizeof(T) == 1 ? int(randomBits()) : int(randomBits() % 15) - 7);
  return upload(tile);
}

template <int M, int N, int K, class Type, class LayoutA, class LayoutB, class Sum,
          class Stored = Type>
void test(const char* title, wmma::layout_t layout) {
  const Stored* a = randomTile<Stored>();
  const Stored* b = randomTile<Stored>();
  Sum* c = randomTile<Sum>();
  int* counts = upload(std::vector<int>(3));
  multiply<M, N, K, Type, LayoutA, LayoutB><<<1, 64>>>(a, b, c, layout, counts);

  Sum result[M * N];
  int elements[3];
  cudaMemcpy(result, c, sizeof result, cudaMemcpyDeviceToHost);
  cudaMemcpy(elements, counts, sizeof elements, cudaMemcpyDeviceToHost);
  u64 hash = 0;
  for (const Sum each : result) hash = (hash + u64(llround(double(each) * 4096))) * 1000003;
  printf("%s %dx%dx%d: %d %d %d elements, %016llx\n", title, M, N, K, elements[0], elements[1],
         elements[2], hash);
}

int main() {
  test<16, 16, 16, half, Columns, Rows, half>("half", wmma::mem_col_major);
  test<32, 8, 16, half, Rows, Rows, float>("half", wmma::mem_row_major);
  test<8, 32, 16, half, Columns, Columns, float>("half", wmma::mem_col_major);
  test<8, 32, 16, Brain, Rows, Columns, float>("bfloat16", wmma::mem_row_major);
  test<16, 16, 16, signed char, Rows, Columns, int>("int8", wmma::mem_row_major);
  test<32, 8, 16, unsigned char, Columns, Rows, int>("uint8", wmma::mem_col_major);
  test<16, 16, 8, wmma::precision::tf32, Rows, Columns, float, float>("tf32", wmma::mem_row_major);
  test<8, 8, 4, double, Columns, Columns, double>("double", wmma::mem_row_major);
  return cudaGetLastError() != cudaSuccess;
}
