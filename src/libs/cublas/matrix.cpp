#include "libs/cublas/matrix.h"

#include <cuda_fp16.h>

#include <bit>
#include <cstring>
#include <utility>

namespace smelt::libs::blas {

Matrix contiguous(const void* data, cudaDataType type, int rows, int columns) {
  return {.data = data,
          .rowStride = 1,
          .columnStride = rows,
          .batchStride = int64_t{rows} * columns,
          .type = type};
}

Matrix identity() { return {.below = 0, .above = 0, .hasUnitDiagonal = true}; }

Matrix transposed(Matrix matrix) {
  std::swap(matrix.rowStride, matrix.columnStride);
  std::swap(matrix.below, matrix.above);
  std::swap(matrix.rowPacking, matrix.columnPacking);
  return matrix;
}

Matrix conjugated(Matrix matrix) {
  matrix.isConjugated = isComplex(matrix.type) && !matrix.isConjugated;
  return matrix;
}

Matrix blockAt(Matrix matrix, int row, int column) {
  matrix.offset += row * matrix.rowStride + column * matrix.columnStride;
  matrix.below = matrix.above = INT_MAX;
  matrix.hasUnitDiagonal = false;
  return matrix;
}

bool Scalar::isZero() const {
  uint64_t signs = uint64_t{1} << 63;
  if (realTypeOf(type) == CUDA_R_32F) signs |= uint64_t{1} << 31;
  return onDevice == nullptr && ((bits[0] | bits[1]) & ~signs) == 0;
}

bool Scalar::isOne() const {
  return onDevice == nullptr && bits[0] == constant(1, type).bits[0] && bits[1] == 0;
}

float Scalar::asFloat() const { return std::bit_cast<float>(static_cast<uint32_t>(bits[0])); }

Scalar hostScalar(const void* value, cudaDataType type) {
  Scalar scalar = {.type = computeTypeOf(type)};
  if (type == CUDA_R_16F) {
    scalar.bits[0] = std::bit_cast<uint32_t>(__half2float(*static_cast<const __half*>(value)));
  } else {
    std::memcpy(scalar.bits, value, bytesOf(type));
  }
  return scalar;
}

Scalar constant(int value, cudaDataType type) {
  const auto single = static_cast<float>(value);
  const double wide = value;
  if (type == CUDA_R_32I) return hostScalar(&value, type);
  return realTypeOf(type) == CUDA_R_64F ? hostScalar(&wide, CUDA_R_64F)
                                        : hostScalar(&single, CUDA_R_32F);
}

}  // namespace smelt::libs::blas
