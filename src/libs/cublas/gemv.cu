// The product of a matrix and a vector.
#include <bit>

#include "libs/cublas/gemm_kernels.h"
#include "libs/cublas/gemm_output.cuh"

namespace smelt::libs::blas {
namespace {

template <class Value>
constexpr int loadsOf = 32 / sizeof(Value);

/// The products of every `lanes`-th element of a row, from `lane` on.
template <class Value>
__device__ Value sumOfShare(const Gemm& product, int batch, int row, int lane, int lanes) {
  const Matrix& matrix = product.a;
  const View<Value> a(matrix, batch), x(product.b, batch);
  Value sum = 0;
  if (matrix.isDense() && a.holdsValues() && x.holdsValues()) {
    // With no branch between them, several loads can be under way at once.
#pragma unroll loadsOf < Value>
    for (unsigned i = lane; i < unsigned(product.depth); i += lanes) {
      sum += *a.template addressOf<Value>(a.indexOf(row, i)) *
             *x.template addressOf<Value>(x.indexOf(i, 0));
    }
    return sum;
  }
  const bool isMirrored = matrix.mirror != Mirror::None;
  const int below = isMirrored ? max(matrix.below, matrix.above) : matrix.below;
  const int above = isMirrored ? below : matrix.above;
  const int last = row + min(above, product.depth - 1 - row);
#pragma nounroll
  for (int i = max(row - below, 0) + lane; i <= last; i += lanes) {
    sum += a.element(row, i) * x.load(x.indexOf(i, 0));
  }
  return sum;
}

/// `lanes` threads share a row. Neighbouring threads read along whichever stride is the shorter.
template <class Value>
__global__ void vectorKernel(const Gemm product, int lanes) {
  __shared__ Value sums[blockThreads];
  const int rows = blockThreads / lanes;
  const bool alongDepth = product.a.columnStride < product.a.rowStride;
  const int lane = alongDepth ? threadIdx.x % lanes : threadIdx.x / rows;
  BlockNumber block;
  const int row = block.take(divideUp(product.rows, rows)) * rows +
                  (alongDepth ? threadIdx.x / lanes : threadIdx.x % rows);
  const GemmOutput<Value> output(product, block.rest());
  Value sum = 0;
  if (row < product.rows && !(output.alpha == 0)) {
    sum = sumOfShare<Value>(product, block.rest(), row, lane, lanes);
  }
  for (int half = lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) sums[threadIdx.x] = sum;
    __syncthreads();
    if (lane < half) sum += sums[threadIdx.x + half * (alongDepth ? 1 : rows)];
  }
  if (lane == 0 && row < product.rows) output.store(row, 0, sum);
}

}  // namespace

void multiplyVector(const Gemm& product, cudaStream_t stream) {
  // A thread takes 16 elements at least. Eight rows make whole 32-byte reads of a column.
  const int most = product.a.columnStride < product.a.rowStride ? blockThreads : blockThreads / 8;
  const int lanes = min(std::bit_ceil(product.depth / 16U), unsigned(most));
  const dim3 grid = gridOf(int64_t{product.batches} * divideUp(product.rows, blockThreads / lanes));
  withValueType(product.d.type, [&]<class Value>(Value) {
    launch(vectorKernel<Value>, grid, blockThreads, stream, product, lanes);
  });
}

}  // namespace smelt::libs::blas
