// What every entry point shares: the handle, the status, and the checking of arguments.
#pragma once

#include <cublas_api.h>

#include "libs/common/status.h"
#include "libs/cublas/gemm.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int multiprocessors = 0;
};

namespace smelt::libs::blas {

/// A routine's settings. Its functions describe the arguments, and fail for those that are invalid.
struct Call {
  cudaStream_t stream;
  bool hasScalarsOnDevice;
  cudaDataType type;  ///< Of the elements.

  Call withType(cudaDataType other) const { return {stream, hasScalarsOnDevice, other}; }
  Call real() const { return withType(realTypeOf(type)); }

  Scalar scalar(const void* value) const;
  /// A negative increment starts from the far end.
  Matrix vector(const void* data, int length, int increment) const;
  /// op(A), which has `rows` and `columns`.
  Matrix matrix(const void* data, int rows, int columns, int64_t leading,
                cublasOperation_t operation = CUBLAS_OP_N) const;
};

Matrix operated(const Matrix& matrix, cublasOperation_t operation);
/// The matrix with only one triangle stored.
Matrix triangle(Matrix matrix, cublasFillMode_t fill);
/// op(A) of a triangular matrix.
Matrix triangular(Matrix stored, cublasOperation_t operation, cublasDiagType_t diagonal);
Matrix mirrored(Matrix stored, bool isHermitian);
Matrix listed(Matrix matrix);
Matrix strided(Matrix matrix, int64_t batchStride);
Scalar conjugated(Scalar scalar);

/// A batch of products like `one`, whose pointers are arrays of pointers.
Gemm overLists(Gemm one, int batches);
Gemm overStrides(Gemm one, int batches, int64_t strideA, int64_t strideB, int64_t strideC);

/// The type of alpha and beta for a product. Fails if cuBLAS has none of these types.
cudaDataType scalarTypeOf(cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                          cudaDataType c);

cublasStatus_t toCublas(Status status);

template <class Body>
cublasStatus_t enter(const char* function, const Body& body) {
  return toCublas(attempt(function, body));
}

/// Runs the body of an entry point that has a handle.
template <class Body>
cublasStatus_t enter(const char* function, cublasHandle_t handle, cudaDataType type,
                     const Body& body) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  const Call call = {handle->stream, handle->pointerMode == CUBLAS_POINTER_MODE_DEVICE, type};
  return enter(function, [&] { body(call); });
}

constexpr cudaDataType typeOf(const __half*) { return CUDA_R_16F; }
constexpr cudaDataType typeOf(const float*) { return CUDA_R_32F; }
constexpr cudaDataType typeOf(const double*) { return CUDA_R_64F; }
constexpr cudaDataType typeOf(const cuComplex*) { return CUDA_C_32F; }
constexpr cudaDataType typeOf(const cuDoubleComplex*) { return CUDA_C_64F; }

}  // namespace smelt::libs::blas

#define SMELT_SPREAD(...) __VA_ARGS__

/// Defines a row of one of the tables in cublas_api.h.
#define SMELT_DEFINE_ROUTINE(name, routine, T, parameters, arguments)               \
  cublasStatus_t name parameters {                                                  \
    return enter(#name, handle, typeOf(static_cast<const T*>(nullptr)),             \
                 [&](const Call& call) { routine(call, SMELT_SPREAD arguments); }); \
  }
