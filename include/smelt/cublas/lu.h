// cuBLAS's batched LU factorisation, and what builds on it. Part of cublas_api.h, which explains
// the table.
#pragma once

#define __SMELT_LU_ANY(X, P, T, R)                                                                 \
  X(P##getrfBatched, getrf, T,                                                                     \
    (cublasHandle_t handle, int n, T* const a[], int lda, int* pivots, int* info, int batchCount), \
    (n, a, lda, pivots, info, batchCount))                                                         \
  X(P##getrsBatched, getrs, T,                                                                     \
    (cublasHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* const a[], int lda, \
     const int* pivots, T* const b[], int ldb, int* info, int batchCount),                         \
    (trans, n, nrhs, a, lda, pivots, b, ldb, info, batchCount))                                    \
  X(P##getriBatched, getri, T,                                                                     \
    (cublasHandle_t handle, int n, const T* const a[], int lda, const int* pivots, T* const c[],   \
     int ldc, int* info, int batchCount),                                                          \
    (n, a, lda, pivots, c, ldc, info, batchCount))                                                 \
  X(P##matinvBatched, matinv, T,                                                                   \
    (cublasHandle_t handle, int n, const T* const a[], int lda, T* const c[], int ldc, int* info,  \
     int batchCount),                                                                              \
    (n, a, lda, c, ldc, info, batchCount))

#define __SMELT_CUBLAS_LU(X) __SMELT_FOR_ANY(__SMELT_LU_ANY, X)
