#include "libs/cublas/api/call.h"

#include <algorithm>

namespace smelt::libs::blas {
namespace {

/// The type that sums are made in; before CUDA 11, `compute` was that type itself.
cudaDataType precisionOf(cublasComputeType_t compute) {
  switch (static_cast<int>(compute)) {
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return CUDA_R_16F;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
      return CUDA_R_32F;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      return CUDA_R_64F;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return CUDA_R_32I;
    default:
      fail(Status::NotSupported);
  }
}

}  // namespace

Scalar Call::scalar(const void* value) const {
  require(value != nullptr);
  return hasScalarsOnDevice ? Scalar{.onDevice = value, .type = type} : hostScalar(value, type);
}

Matrix Call::vector(const void* data, int length, int increment) const {
  const int64_t first = increment < 0 ? (1 - int64_t{length}) * increment : 0;
  return {.data = data, .rowStride = increment, .offset = first, .type = type};
}

Matrix Call::matrix(const void* data, int rows, int columns, int64_t leading,
                    cublasOperation_t operation) const {
  require(rows >= 0 && columns >= 0);
  require(leading >= std::max(1, operation == CUBLAS_OP_N ? rows : columns));
  return operated({.data = data, .rowStride = 1, .columnStride = leading, .type = type}, operation);
}

Matrix operated(const Matrix& matrix, cublasOperation_t operation) {
  if (operation == CUBLAS_OP_N) return matrix;
  require(operation == CUBLAS_OP_T || operation == CUBLAS_OP_C);
  return transposed(operation == CUBLAS_OP_C ? conjugated(matrix) : matrix);
}

Matrix triangle(Matrix matrix, cublasFillMode_t fill) {
  require(fill == CUBLAS_FILL_MODE_LOWER || fill == CUBLAS_FILL_MODE_UPPER);
  (fill == CUBLAS_FILL_MODE_LOWER ? matrix.above : matrix.below) = 0;
  return matrix;
}

Matrix triangular(Matrix stored, cublasOperation_t operation, cublasDiagType_t diagonal) {
  require(diagonal == CUBLAS_DIAG_UNIT || diagonal == CUBLAS_DIAG_NON_UNIT);
  stored.hasUnitDiagonal = diagonal == CUBLAS_DIAG_UNIT;
  return operated(stored, operation);
}

Matrix mirrored(Matrix stored, bool isHermitian) {
  stored.mirror = isHermitian ? Mirror::Hermitian : Mirror::Symmetric;
  return stored;
}

Matrix listed(Matrix matrix) {
  matrix.isList = true;
  return matrix;
}

Matrix strided(Matrix matrix, int64_t batchStride) {
  matrix.batchStride = batchStride;
  return matrix;
}

Scalar conjugated(Scalar scalar) {
  scalar.isConjugated = !scalar.isConjugated;
  return scalar;
}

Gemm overLists(Gemm one, int batches) {
  one.a.isList = one.b.isList = one.c.isList = one.d.isList = true;
  return overStrides(one, batches, 0, 0, 0);
}

Gemm overStrides(Gemm one, int batches, int64_t strideA, int64_t strideB, int64_t strideC) {
  require(batches >= 0);
  one.batches = batches;
  one.a.batchStride = strideA;
  one.b.batchStride = strideB;
  one.c.batchStride = one.d.batchStride = strideC;
  return one;
}

cudaDataType scalarTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                          cudaDataType c) {
  const cudaDataType precision = precisionOf(compute);
  if (a == CUDA_R_8F_E4M3 || a == CUDA_R_8F_E5M2) unsupported("8-bit floats");
  if (a == CUDA_C_8I) unsupported("complex integers");
  const bool isNarrow = computeTypeOf(a) != a;
  const bool isUniform = a == c && a != CUDA_R_32I &&
                         (realTypeOf(a) == precision || (isNarrow && precision == CUDA_R_32F));
  const bool widens = c == precision && (c == CUDA_R_32F ? isNarrow || a == CUDA_R_8I
                                                         : c == CUDA_R_32I && a == CUDA_R_8I);
  require(a == b && (isUniform || widens), Status::NotSupported);
  return isComplex(c) ? c : precision;
}

cublasStatus_t toCublas(Status status) {
  switch (status) {
    case Status::Success:
      return CUBLAS_STATUS_SUCCESS;
    case Status::NotInitialized:
      return CUBLAS_STATUS_NOT_INITIALIZED;
    case Status::InvalidValue:
      return CUBLAS_STATUS_INVALID_VALUE;
    case Status::NotSupported:
      return CUBLAS_STATUS_NOT_SUPPORTED;
    case Status::OutOfMemory:
      return CUBLAS_STATUS_ALLOC_FAILED;
    default:
      return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

}  // namespace smelt::libs::blas
