// The GEMM family.
#include "libs/cublas/api/call.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

/// The arguments that every GEMM has. `Call::type` is that of alpha and beta.
struct Arguments {
  cublasOperation_t transa, transb;
  int m, n, k;
  const void *alpha, *a;
  cudaDataType aType;
  int lda;
  const void* b;
  cudaDataType bType;
  int ldb;
  const void *beta, *c;
  cudaDataType cType;
  int ldc;
};

Gemm productOf(const Call& call, const Arguments& given) {
  const Matrix c = call.withType(given.cType).matrix(given.c, given.m, given.n, given.ldc);
  return {
      .rows = given.m,
      .columns = given.n,
      .depth = given.k,
      .a = call.withType(given.aType).matrix(given.a, given.m, given.k, given.lda, given.transa),
      .b = call.withType(given.bType).matrix(given.b, given.k, given.n, given.ldb, given.transb),
      .alpha = call.scalar(given.alpha),
      .beta = call.scalar(given.beta),
      .c = c,
      .d = c};
}

void gemmOnce(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
              int k, const void* alpha, const void* a, int lda, const void* b, int ldb,
              const void* beta, void* c, int ldc) {
  const cudaDataType type = call.type;
  gemm(productOf(call,
                 {transa, transb, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c, type, ldc}),
       call.stream);
}

void gemmBatched(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                 int k, const void* alpha, const void* a, int lda, const void* b, int ldb,
                 const void* beta, const void* c, int ldc, int batches) {
  const cudaDataType type = call.type;
  const Gemm one = productOf(
      call, {transa, transb, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c, type, ldc});
  gemm(overLists(one, batches), call.stream);
}

void gemmStrided(const Call& call, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                 int k, const void* alpha, const void* a, int lda, int64_t strideA, const void* b,
                 int ldb, int64_t strideB, const void* beta, void* c, int ldc, int64_t strideC,
                 int batches) {
  const cudaDataType type = call.type;
  const Gemm one = productOf(
      call, {transa, transb, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c, type, ldc});
  gemm(overStrides(one, batches, strideA, strideB, strideC), call.stream);
}

/// Runs a GEMM whose types are arguments. `repeat` makes a batch of one product.
template <class Repeat>
cublasStatus_t enterTyped(const char* function, cublasHandle_t handle, const Arguments& given,
                          cublasComputeType_t compute, const Repeat& repeat) {
  return enter(function, handle, given.cType, [&](const Call& call) {
    const cudaDataType type = scalarTypeOf(compute, given.aType, given.bType, given.cType);
    gemm(repeat(productOf(call.withType(type), given)), call.stream);
  });
}

Gemm once(const Gemm& product) { return product; }

}  // namespace

__SMELT_CUBLAS_GEMM(SMELT_DEFINE_ROUTINE)
__SMELT_CUBLAS_HALF_GEMM(SMELT_DEFINE_ROUTINE)

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float* alpha,
                             const void* a, cudaDataType aType, int lda, const void* b,
                             cudaDataType bType, int ldb, const float* beta, void* c,
                             cudaDataType cType, int ldc) {
  if (isComplex(cType)) return CUBLAS_STATUS_NOT_SUPPORTED;
  return enterTyped(
      __func__, handle,
      {transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType, ldc},
      CUBLAS_COMPUTE_32F, once);
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void* alpha,
                            const void* a, cudaDataType aType, int lda, const void* b,
                            cudaDataType bType, int ldb, const void* beta, void* c,
                            cudaDataType cType, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t) {
  return enterTyped(
      __func__, handle,
      {transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType, ldc},
      computeType, once);
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                   const void* const a[], cudaDataType aType, int lda,
                                   const void* const b[], cudaDataType bType, int ldb,
                                   const void* beta, void* const c[], cudaDataType cType, int ldc,
                                   int batchCount, cublasComputeType_t computeType,
                                   cublasGemmAlgo_t) {
  return enterTyped(
      __func__, handle,
      {transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType, ldc},
      computeType, [&](const Gemm& one) { return overLists(one, batchCount); });
}

cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType aType, int lda, long long strideA, const void* b,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* c, cudaDataType cType,
    int ldc, long long strideC, int batchCount, cublasComputeType_t computeType, cublasGemmAlgo_t) {
  return enterTyped(
      __func__, handle,
      {transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType, ldc},
      computeType,
      [&](const Gemm& one) { return overStrides(one, batchCount, strideA, strideB, strideC); });
}
