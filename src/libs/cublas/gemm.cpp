// Chooses how a product is computed.
#include "libs/cublas/gemm.h"

#include <algorithm>
#include <optional>
#include <utility>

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
  return int64_t{product.batches} * ((product.rows - 1) / side + 1) *
         ((product.columns - 1) / side + 1);
}

/// A shallower slice would spend more on storing its sums than on making them.
int mostSlices(const Gemm& product) {
  const bool isReal = !isComplex(product.d.type) && product.d.type != CUDA_R_32I;
  return isReal ? std::max(product.depth / 256, 1) : 1;
}

bool suitsLargeTiles(const Gemm& product) {
  const auto hasRuns = [](const Matrix& matrix) {
    return computeTypeOf(matrix.type) == CUDA_R_32F &&
           (matrix.rowStride == 1 || matrix.columnStride == 1);
  };
  return hasRuns(product.a) && hasRuns(product.b) && product.a.type == product.b.type &&
         std::min(product.rows, product.columns) > smallTile &&
         tileCount(product, largeTile) * mostSlices(product) >= blocksWanted() / 2;
}

void multiplyInTiles(const Gemm& product, cudaStream_t stream) {
  const bool isLarge = suitsLargeTiles(product);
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

/// Tiles read dense operands only, so any other is written out in full.
void makeDense(Matrix& operand, int rows, int columns, int batches, std::optional<Scratch>& memory,
               cudaStream_t stream) {
  if (operand.isDense()) return;
  memory.emplace(size_t{1} * rows * columns * batches * bytesOf(operand.type), stream);
  const Matrix dense = contiguous(memory->data(), operand.type, rows, columns);
  copy(dense, operand, rows, columns, batches, stream);
  operand = dense;
}

}  // namespace

void gemm(Gemm product, cudaStream_t stream) {
  if (product.rows == 0 || product.columns == 0 || product.batches == 0) return;
  if (product.alpha.isZero()) product.depth = 0;
  require(product.d.data != nullptr && (product.c.data != nullptr || product.beta.isZero()));
  require(product.depth == 0 || (product.a.data != nullptr && product.b.data != nullptr));
  if (product.beta.isZero()) product.c = product.d;

  // The kernels are quickest with a vector on the right, and with whole columns to store.
  const bool isByRows = product.d.rowStride != 1 && product.d.columnStride == 1;
  if (product.columns != 1 && (product.rows == 1 || isByRows)) transpose(product);
  const bool isVector = product.columns == 1 && product.d.type != CUDA_R_32I;

  std::optional<Scratch> denseA, denseB;
  if (product.depth != 0) {
    if (!isVector)
      makeDense(product.a, product.rows, product.depth, product.batches, denseA, stream);
    makeDense(product.b, product.depth, product.columns, product.batches, denseB, stream);
  }
  if (isTakenByMps(product, stream)) return;
  isVector ? multiplyVector(product, stream) : multiplyInTiles(product, stream);
}

}  // namespace smelt::libs::blas
