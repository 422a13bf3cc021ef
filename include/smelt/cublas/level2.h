// cuBLAS's routines on a matrix and vectors. Part of cublas_api.h, which explains the table.
#pragma once

#define __SMELT_LEVEL2_ANY(X, P, T, R)                                                             \
  X(P##gemv_v2, gemv, T,                                                                           \
    (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha, const T* a,     \
     int lda, const T* x, int incx, const T* beta, T* y, int incy),                                \
    (trans, m, n, alpha, a, lda, x, incx, beta, y, incy))                                          \
  X(P##gemvBatched, gemvBatched, T,                                                                \
    (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha,                 \
     const T* const a[], int lda, const T* const x[], int incx, const T* beta, T* const y[],       \
     int incy, int batchCount),                                                                    \
    (trans, m, n, alpha, a, lda, x, incx, beta, y, incy, batchCount))                              \
  X(P##gemvStridedBatched, gemvStrided, T,                                                         \
    (cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T* alpha, const T* a,     \
     int lda, long long strideA, const T* x, int incx, long long stridex, const T* beta, T* y,     \
     int incy, long long stridey, int batchCount),                                                 \
    (trans, m, n, alpha, a, lda, strideA, x, incx, stridex, beta, y, incy, stridey, batchCount))   \
  X(P##gbmv_v2, gbmv, T,                                                                           \
    (cublasHandle_t handle, cublasOperation_t trans, int m, int n, int kl, int ku, const T* alpha, \
     const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy),                    \
    (trans, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy))                                  \
  X(P##symv_v2, symv<false>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* a, int lda,     \
     const T* x, int incx, const T* beta, T* y, int incy),                                         \
    (uplo, n, alpha, a, lda, x, incx, beta, y, incy))                                              \
  X(P##syr_v2, syr<false>, T,                                                                      \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx,    \
     T* a, int lda),                                                                               \
    (uplo, n, alpha, x, incx, a, lda))                                                             \
  X(P##syr2_v2, syr2<false>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx,    \
     const T* y, int incy, T* a, int lda),                                                         \
    (uplo, n, alpha, x, incx, y, incy, a, lda))                                                    \
  X(P##trmv_v2, withFull<multiplyInPlace>, T,                                                      \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, \
     int n, const T* a, int lda, T* x, int incx),                                                  \
    (uplo, trans, diag, n, a, lda, x, incx))                                                       \
  X(P##tbmv_v2, withBand<multiplyInPlace>, T,                                                      \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, \
     int n, int k, const T* a, int lda, T* x, int incx),                                           \
    (uplo, trans, diag, n, k, a, lda, x, incx))                                                    \
  X(P##tpmv_v2, withPacked<multiplyInPlace>, T,                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, \
     int n, const T* a, T* x, int incx),                                                           \
    (uplo, trans, diag, n, a, x, incx))                                                            \
  X(P##trsv_v2, withFull<solveInPlace>, T,                                                         \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, \
     int n, const T* a, int lda, T* x, int incx),                                                  \
    (uplo, trans, diag, n, a, lda, x, incx))                                                       \
  X(P##tbsv_v2, withBand<solveInPlace>, T,                                                         \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, \
     int n, int k, const T* a, int lda, T* x, int incx),                                           \
    (uplo, trans, diag, n, k, a, lda, x, incx))                                                    \
  X(P##tpsv_v2, withPacked<solveInPlace>, T,                                                       \
    (cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, cublasDiagType_t diag, \
     int n, const T* a, T* x, int incx),                                                           \
    (uplo, trans, diag, n, a, x, incx))

#define __SMELT_LEVEL2_REAL(X, P, T, R)                                                           \
  X(P##ger_v2, ger<false>, T,                                                                     \
    (cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y,       \
     int incy, T* a, int lda),                                                                    \
    (m, n, alpha, x, incx, y, incy, a, lda))                                                      \
  X(P##sbmv_v2, sbmv<false>, T,                                                                   \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, int k, const T* alpha, const T* a,      \
     int lda, const T* x, int incx, const T* beta, T* y, int incy),                               \
    (uplo, n, k, alpha, a, lda, x, incx, beta, y, incy))                                          \
  X(P##spmv_v2, spmv<false>, T,                                                                   \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* a, const T* x, \
     int incx, const T* beta, T* y, int incy),                                                    \
    (uplo, n, alpha, a, x, incx, beta, y, incy))                                                  \
  X(P##spr_v2, spr<false>, T,                                                                     \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx,   \
     T* a),                                                                                       \
    (uplo, n, alpha, x, incx, a))                                                                 \
  X(P##spr2_v2, spr2<false>, T,                                                                   \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx,   \
     const T* y, int incy, T* a),                                                                 \
    (uplo, n, alpha, x, incx, y, incy, a))

#define __SMELT_LEVEL2_COMPLEX(X, P, T, R)                                                        \
  X(P##geru_v2, ger<false>, T,                                                                    \
    (cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y,       \
     int incy, T* a, int lda),                                                                    \
    (m, n, alpha, x, incx, y, incy, a, lda))                                                      \
  X(P##gerc_v2, ger<true>, T,                                                                     \
    (cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y,       \
     int incy, T* a, int lda),                                                                    \
    (m, n, alpha, x, incx, y, incy, a, lda))                                                      \
  X(P##hemv_v2, symv<true>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* a, int lda,    \
     const T* x, int incx, const T* beta, T* y, int incy),                                        \
    (uplo, n, alpha, a, lda, x, incx, beta, y, incy))                                             \
  X(P##her_v2, syr<true>, T,                                                                      \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const R* alpha, const T* x, int incx,   \
     T* a, int lda),                                                                              \
    (uplo, n, alpha, x, incx, a, lda))                                                            \
  X(P##her2_v2, syr2<true>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx,   \
     const T* y, int incy, T* a, int lda),                                                        \
    (uplo, n, alpha, x, incx, y, incy, a, lda))                                                   \
  X(P##hbmv_v2, sbmv<true>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, int k, const T* alpha, const T* a,      \
     int lda, const T* x, int incx, const T* beta, T* y, int incy),                               \
    (uplo, n, k, alpha, a, lda, x, incx, beta, y, incy))                                          \
  X(P##hpmv_v2, spmv<true>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* a, const T* x, \
     int incx, const T* beta, T* y, int incy),                                                    \
    (uplo, n, alpha, a, x, incx, beta, y, incy))                                                  \
  X(P##hpr_v2, spr<true>, T,                                                                      \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const R* alpha, const T* x, int incx,   \
     T* a),                                                                                       \
    (uplo, n, alpha, x, incx, a))                                                                 \
  X(P##hpr2_v2, spr2<true>, T,                                                                    \
    (cublasHandle_t handle, cublasFillMode_t uplo, int n, const T* alpha, const T* x, int incx,   \
     const T* y, int incy, T* a),                                                                 \
    (uplo, n, alpha, x, incx, y, incy, a))

#define __SMELT_CUBLAS_LEVEL2(X)           \
  __SMELT_FOR_ANY(__SMELT_LEVEL2_ANY, X)   \
  __SMELT_FOR_REAL(__SMELT_LEVEL2_REAL, X) \
  __SMELT_FOR_COMPLEX(__SMELT_LEVEL2_COMPLEX, X)
