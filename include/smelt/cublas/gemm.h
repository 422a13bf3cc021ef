// cuBLAS's general matrix products. Part of cublas_api.h, which explains the table.
#pragma once

#define __SMELT_GEMM_BATCHES(X, P, T)                                                         \
  X(P##gemmBatched, gemmBatched, T,                                                           \
    (cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
     int k, const T* alpha, const T* const a[], int lda, const T* const b[], int ldb,         \
     const T* beta, T* const c[], int ldc, int batchCount),                                   \
    (transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, batchCount))               \
  X(P##gemmStridedBatched, gemmStrided, T,                                                    \
    (cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
     int k, const T* alpha, const T* a, int lda, long long strideA, const T* b, int ldb,      \
     long long strideB, const T* beta, T* c, int ldc, long long strideC, int batchCount),     \
    (transa, transb, m, n, k, alpha, a, lda, strideA, b, ldb, strideB, beta, c, ldc, strideC, \
     batchCount))

#define __SMELT_GEMM_ONE(X, name, T)                                                          \
  X(name, gemmOnce, T,                                                                        \
    (cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, \
     int k, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c,    \
     int ldc),                                                                                \
    (transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc))

#define __SMELT_GEMM_ANY(X, P, T, R) \
  __SMELT_GEMM_ONE(X, P##gemm_v2, T) __SMELT_GEMM_BATCHES(X, P, T)
#define __SMELT_GEMM_COMPLEX(X, P, T, R) __SMELT_GEMM_ONE(X, P##gemm3m, T)

#define __SMELT_CUBLAS_GEMM(X)         \
  __SMELT_FOR_ANY(__SMELT_GEMM_ANY, X) \
  __SMELT_FOR_COMPLEX(__SMELT_GEMM_COMPLEX, X)

/// C has no __half.
#define __SMELT_CUBLAS_HALF_GEMM(X) \
  __SMELT_GEMM_ONE(X, cublasHgemm, __half) __SMELT_GEMM_BATCHES(X, cublasH, __half)
