// What cuBLASLt's opaque descriptors hold. Each field has the size of its attribute.
#pragma once

#include <cublasLt.h>

#include "libs/common/status.h"

namespace smelt::libs::blas {

struct Layout {
  using Opaque = cublasLtMatrixLayoutOpaque_t;

  cudaDataType type;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  uint64_t rows, columns;
  int64_t leading;
  int32_t batches = 1;
  int64_t batchStride = 0;
  int64_t planeOffset = 0;
};

struct Matmul {
  using Opaque = cublasLtMatmulDescOpaque_t;
  /// For the type of the bias or of the auxiliary matrix: that of D.
  static constexpr int32_t likeOutput = -1;

  cublasComputeType_t computeType;
  cudaDataType scaleType;
  cublasLtPointerMode_t pointerMode = CUBLASLT_POINTER_MODE_HOST;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N, transc = CUBLAS_OP_N;
  cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void* bias = nullptr;
  int64_t biasBatchStride = 0;
  int32_t biasType = likeOutput;
  const void* auxiliary = nullptr;
  int64_t auxiliaryLeading = 0, auxiliaryBatchStride = 0;
  int32_t auxiliaryType = likeOutput;
  /// Those of A, B, C and D, and D's maximum; then the auxiliary matrix's scale and maximum.
  const void* scales[7] = {};
  int64_t alphaBatchStride = 0;
  int32_t multiprocessors = 0;
  int8_t sumsQuickly = 0;
};

template <class Descriptor>
Descriptor& contentsOf(typename Descriptor::Opaque* opaque) {
  static_assert(sizeof(Descriptor) <= sizeof *opaque);
  require(opaque != nullptr);
  return *std::launder(reinterpret_cast<Descriptor*>(opaque));
}

}  // namespace smelt::libs::blas
