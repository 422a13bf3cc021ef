// cuBLAS's other routines on matrices. Part of cublas_api.h, which explains the table.
#pragma once

#define __SMELT_LEVEL3_ANY(X, P, T, R)                                                             \
  X(P##symm_v2, symm<false>, T,                                                                    \
    (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,            \
     const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc),      \
    (side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc))                                       \
  X(P##syrk_v2, syrk<false>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,          \
     const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc),                           \
    (uplo, trans, n, k, alpha, a, lda, beta, c, ldc))                                              \
  X(P##syrkx, syrkx<false>, T,                                                                     \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,          \
     const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc),      \
    (uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc))                                      \
  X(P##syr2k_v2, syr2k<false>, T,                                                                  \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,          \
     const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc),      \
    (uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc))                                      \
  X(P##trmm_v2, trmm, T,                                                                           \
    (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, \
     cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, const T* b,         \
     int ldb, T* c, int ldc),                                                                      \
    (side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, c, ldc))                                \
  X(P##trsm_v2, trsm, T,                                                                           \
    (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, \
     cublasDiagType_t diag, int m, int n, const T* alpha, const T* a, int lda, T* b, int ldb),     \
    (side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb))                                        \
  X(P##trsmBatched, trsmBatched, T,                                                                \
    (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, cublasOperation_t trans, \
     cublasDiagType_t diag, int m, int n, const T* alpha, const T* const a[], int lda,             \
     T* const b[], int ldb, int batchCount),                                                       \
    (side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb, batchCount))                            \
  X(P##geam, geam, T,                                                                              \
    (cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,      \
     const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc),      \
    (transa, transb, m, n, alpha, a, lda, beta, b, ldb, c, ldc))                                   \
  X(P##dgmm, dgmm, T,                                                                              \
    (cublasHandle_t handle, cublasSideMode_t side, int m, int n, const T* a, int lda, const T* x,  \
     int incx, T* c, int ldc),                                                                     \
    (side, m, n, a, lda, x, incx, c, ldc))

#define __SMELT_LEVEL3_COMPLEX(X, P, T, R)                                                    \
  X(P##hemm_v2, symm<true>, T,                                                                \
    (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, int m, int n,       \
     const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc), \
    (side, uplo, m, n, alpha, a, lda, b, ldb, beta, c, ldc))                                  \
  X(P##herk_v2, syrk<true>, T,                                                                \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,     \
     const R* alpha, const T* a, int lda, const R* beta, T* c, int ldc),                      \
    (uplo, trans, n, k, alpha, a, lda, beta, c, ldc))                                         \
  X(P##herkx, syrkx<true>, T,                                                                 \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,     \
     const T* alpha, const T* a, int lda, const T* b, int ldb, const R* beta, T* c, int ldc), \
    (uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc))                                 \
  X(P##her2k_v2, syr2k<true>, T,                                                              \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,     \
     const T* alpha, const T* a, int lda, const T* b, int ldb, const R* beta, T* c, int ldc), \
    (uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc))

#define __SMELT_CUBLAS_LEVEL3(X)         \
  __SMELT_FOR_ANY(__SMELT_LEVEL3_ANY, X) \
  __SMELT_FOR_COMPLEX(__SMELT_LEVEL3_COMPLEX, X)
