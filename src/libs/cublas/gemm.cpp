// Chooses how a product is computed.
#include "libs/cublas/gemm.h"

#include <algorithm>
#include <forward_list>
#include <utility>

#include "libs/common/rounding.h"
#include "libs/common/scratch.h"
#include "libs/cublas/elementwise.h"
#include "libs/cublas/gemm_kernels.h"
#include "libs/mps/operations.h"

namespace smelt::libs::blas {
namespace {

mps::Type mpsTypeOf(cudaDataType type) {
  if (type == CUDA_R_32F) return mps::Type::Float;
  if (type == CUDA_R_16F) return mps::Type::Half;
  return type == CUDA_R_16BF ? mps::Type::BFloat16 : mps::Type::Other;
}

mps::Tensor tensorOf(const Matrix& matrix, int batches, int rows, int columns) {
  if (matrix.data == nullptr) return {};
  return {.data = static_cast<const char*>(matrix.data) + matrix.offset * bytesOf(matrix.type),
          .type = mpsTypeOf(matrix.type),
          .rank = 3,
          .sizes = {batches, rows, columns},
          .strides = {matrix.batchStride, matrix.rowStride, matrix.columnStride}};
}

bool isTakenByMps(const Gemm& product, cudaStream_t stream) {
  for (const Matrix* matrix : {&product.a, &product.b, &product.c, &product.d}) {
    if (matrix->isList || !matrix->isDense() || matrix->data == nullptr) return false;
    if (mpsTypeOf(matrix->type) == mps::Type::Other) return false;
  }
  if (product.alpha.onDevice != nullptr || product.beta.onDevice != nullptr) return false;
  if (product.auxiliary.data != nullptr) return false;
  const int batches = product.batches, rows = product.rows, columns = product.columns;
  const Matrix& bias = product.bias;
  const auto curve = product.activation == Activation::Relu   ? mps::Curve::Relu
                     : product.activation == Activation::Gelu ? mps::Curve::Gelu
                                                              : mps::Curve::Identity;
  return mps::take(mps::Gemm{.a = tensorOf(product.a, batches, rows, product.depth),
                             .b = tensorOf(product.b, batches, product.depth, columns),
                             .c = tensorOf(product.c, batches, rows, columns),
                             .d = tensorOf(product.d, batches, rows, columns),
                             .bias = tensorOf(bias, bias.batchStride != 0 ? batches : 1,
                                              bias.rowStride != 0 ? rows : 1,
                                              bias.columnStride != 0 ? columns : 1),
                             .blend = {product.alpha.asFloat(), product.beta.asFloat()},
                             .function = {.curve = curve, .propagatesNan = 1}},
                   stream);
}

/// The same product, as dᵀ = bᵀ aᵀ.
void transpose(Gemm& product) {
  std::swap(product.rows, product.columns);
  std::swap(product.a, product.b);
  for (Matrix* matrix :
       {&product.a, &product.b, &product.c, &product.d, &product.bias, &product.auxiliary}) {
    *matrix = transposed(*matrix);
  }
}

/// Enough to keep every multiprocessor busy.
int64_t blocksWanted() {
  int multiprocessors = 0;
  check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return 2 * multiprocessors;
}

int64_t tileCount(const Gemm& product, int side) {
  return int64_t{product.batches} * divideUp(product.rows, side) * divideUp(product.columns, side);
}

/// A shallower slice would spend more on storing its sums than on making them.
int mostSlices(const Gemm& product) {
  const bool isReal = !isComplex(product.d.type) && product.d.type != CUDA_R_32I;
  return isReal ? std::max(product.depth / 256, 1) : 1;
}

bool suitsLargeTiles(const Gemm& product) {
  return computeTypeOf(product.a.type) == CUDA_R_32F &&
         std::min(product.rows, product.columns) > smallTile && product.depth > 0 &&
         tileCount(product, largeTile) * mostSlices(product) >= blocksWanted() / 2;
}

bool hasAlignedRuns(const Matrix& matrix) {
  const int64_t leading = std::max(matrix.rowStride, matrix.columnStride);
  const uint64_t steps = (leading | matrix.batchStride | matrix.offset) * bytesOf(matrix.type);
  return std::min(matrix.rowStride, matrix.columnStride) == 1 && leading <= INT_MAX &&
         !matrix.isList && (reinterpret_cast<uintptr_t>(matrix.data) | steps) % runBytes == 0;
}

/// Keeps dense, aligned copies of the operands that a kernel cannot read as they are.
class Copies {
 public:
  Copies(Gemm& product, cudaStream_t stream) : product_(product), stream_(stream) {}

  void replaceA() { replace(product_.a, product_.rows, product_.depth); }
  void replaceB() { replace(product_.b, product_.depth, product_.columns); }

 private:
  void replace(Matrix& operand, int rows, int columns) {
    const int batches = operand.isList || operand.batchStride != 0 ? product_.batches : 1;
    Matrix dense = contiguous(nullptr, operand.type, divideUp(rows, runBytes) * runBytes, columns);
    dense.data =
        memory_.emplace_front(dense.batchStride * batches * bytesOf(dense.type), stream_).data();
    copy(dense, operand, rows, columns, batches, stream_);
    if (batches == 1) dense.batchStride = 0;
    operand = dense;
  }

  Gemm& product_;
  cudaStream_t stream_;
  std::forward_list<Scratch> memory_;
};

void multiplyInTiles(const Gemm& product, bool isLarge, cudaStream_t stream) {
  const auto multiply = isLarge ? multiplyInLargeTiles : multiplyInSmallTiles;
  const int64_t tiles = tileCount(product, isLarge ? largeTile : smallTile);
  const int slices = std::clamp<int64_t>(blocksWanted() / tiles, 1, mostSlices(product));
  if (slices == 1) return multiply(product, 1, stream);

  const cudaDataType type = computeTypeOf(product.d.type);
  const size_t area = size_t{1} * product.rows * product.columns;
  const Scratch sums(area * product.batches * slices * bytesOf(type), stream);
  multiply({.rows = product.rows,
            .columns = product.columns,
            .depth = product.depth,
            .batches = product.batches,
            .a = product.a,
            .b = product.b,
            .alpha = constant(1, type),
            .d = contiguous(sums.data(), type, product.rows, product.columns)},
           slices, stream);
  addSlices(product, sums.data(), slices, stream);
}

}  // namespace

void gemm(Gemm product, cudaStream_t stream) {
  if (product.rows == 0 || product.columns == 0 || product.batches == 0) return;
  if (product.alpha.isZero()) product.depth = 0;
  require(product.d.data != nullptr && (product.c.data != nullptr || product.beta.mayBeZero()));
  require(product.depth == 0 || (product.a.data != nullptr && product.b.data != nullptr));
  if (product.beta.isZero()) product.c = product.d;

  // The kernels are quickest with a vector on the right, and with whole columns to store.
  const bool isByRows = product.d.rowStride != 1 && product.d.columnStride == 1;
  if (product.columns != 1 && (product.rows == 1 || isByRows)) transpose(product);
  const bool isVector = product.columns == 1 && product.d.type != CUDA_R_32I;

  Copies copies(product, stream);
  if (product.depth > 0 && !product.a.isDense() && !isVector) copies.replaceA();
  if (product.depth > 0 && !product.b.isDense()) copies.replaceB();
  if (isTakenByMps(product, stream)) return;
  if (isVector) return multiplyVector(product, stream);

  const bool isLarge = suitsLargeTiles(product);
  if (isLarge && !hasAlignedRuns(product.a)) copies.replaceA();
  if (isLarge && !hasAlignedRuns(product.b)) copies.replaceB();
  multiplyInTiles(product, isLarge, stream);
}

}  // namespace smelt::libs::blas
