// What the kernels compute on. Strides and a few flags describe every matrix and vector of BLAS, so
// each kernel serves many routines.
#pragma once

#include <climits>
#include <cstdint>

#include "libs/common/elements.h"

namespace smelt::libs::blas {

/// What the part of a matrix outside its band holds: zeros, or the band's mirror image.
enum class Mirror : uint8_t { None, Symmetric, Hermitian };

/// Element (row, column) of a batch lies at `offset` plus each index times its stride. A vector is
/// one column, and a stride of 0 repeats.
struct Matrix {
  const void* data = nullptr;
  int64_t rowStride = 0;
  int64_t columnStride = 0;
  int64_t batchStride = 0;
  int64_t offset = 0;
  cudaDataType type = CUDA_R_32F;
  /// How many diagonals are stored below and above the main one.
  int below = INT_MAX;
  int above = INT_MAX;
  /// In a packed triangle, 1 + 2 + ... + index counts this many times towards an element's place.
  int8_t rowPacking = 0;
  int8_t columnPacking = 0;
  Mirror mirror = Mirror::None;
  bool hasUnitDiagonal = false;
  bool isConjugated = false;
  bool isList = false;  ///< `data` is an array in device memory, of a pointer for each batch.

  __host__ __device__ bool isDense() const { return below == INT_MAX && above == INT_MAX; }
};

/// Stored column by column, with no gaps.
Matrix contiguous(const void* data, cudaDataType type, int rows, int columns);
Matrix identity();
Matrix transposed(Matrix matrix);
Matrix conjugated(Matrix matrix);
/// The part from (row, column) on, taken as dense. The matrix must not be packed.
Matrix blockAt(Matrix matrix, int row, int column);

/// A factor such as alpha, which the host has read already or a kernel will.
struct Scalar {
  const void* onDevice = nullptr;
  uint64_t bits[2] = {};  ///< The host's value, as `computeTypeOf(type)`.
  cudaDataType type = CUDA_R_32F;
  bool isConjugated = false;

  /// Whether the host knows it to be so.
  bool isZero() const;
  bool isOne() const;
  bool mayBeZero() const { return onDevice != nullptr || isZero(); }
  /// The host's value, if its type is float.
  float asFloat() const;
};

Scalar hostScalar(const void* value, cudaDataType type);
Scalar constant(int value, cudaDataType type);

/// The type that sums of `type` are kept in.
constexpr cudaDataType computeTypeOf(cudaDataType type) {
  return type == CUDA_R_16F || type == CUDA_R_16BF ? CUDA_R_32F : type;
}

__host__ __device__ constexpr cudaDataType realTypeOf(cudaDataType type) {
  if (type == CUDA_C_32F) return CUDA_R_32F;
  return type == CUDA_C_64F ? CUDA_R_64F : type;
}

__host__ __device__ constexpr bool isComplex(cudaDataType type) { return realTypeOf(type) != type; }

}  // namespace smelt::libs::blas
