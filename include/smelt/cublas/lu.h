// cuBLAS's batched LU factorisation, and what builds on it. Part of cublas_api.h, which explains
// the table.
#pragma once

#define __SMELT_LU_ANY(X, P, T, R)                                                                 \
  X(P##getrfBatched, getrf, T,                                                                     \
    (cublasHandle_t handle, int n, T* const A[], int lda, int* pivots, int* info, int batchCount), \
    (n, A, lda, pivots, info, batchCount))                                                         \
  X(P##getrsBatched, getrs, T,                                                                     \
    (cublasHandle_t handle, cublasOperation_t trans, int n, int nrhs, const T* const A[], int lda, \
     const int* pivots, T* const B[], int ldb, int* info, int batchCount),                         \
    (trans, n, nrhs, A, lda, pivots, B, ldb, info, batchCount))                                    \
  X(P##getriBatched, getri, T,                                                                     \
    (cublasHandle_t handle, int n, const T* const A[], int lda, const int* pivots, T* const C[],   \
     int ldc, int* info, int batchCount),                                                          \
    (n, A, lda, pivots, C, ldc, info, batchCount))                                                 \
  X(P##matinvBatched, matinv, T,                                                                   \
    (cublasHandle_t handle, int n, const T* const A[], int lda, T* const C[], int ldc, int* info,  \
     int batchCount),                                                                              \
    (n, A, lda, C, ldc, info, batchCount))

#define __SMELT_CUBLAS_LU(X) __SMELT_FOR_ANY(__SMELT_LU_ANY, X)
