// cuBLAS's first interface: one handle for the process, letters for modes, scalars by value, and
// errors that cublasGetError reports.
#pragma once

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h cannot both be included"
#endif
#define CUBLAS_H_

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

// A row is X(name, parameters, the arguments of name_v2), and Y has the result's type too.
#define __SMELT_LEGACY_ANY(X, P, T, R)                                                             \
  X(P##axpy, (int n, T alpha, const T* x, int incx, T* y, int incy),                               \
    (n, &alpha, x, incx, y, incy))                                                                 \
  X(P##copy, (int n, const T* x, int incx, T* y, int incy), (n, x, incx, y, incy))                 \
  X(P##scal, (int n, T alpha, T* x, int incx), (n, &alpha, x, incx))                               \
  X(P##swap, (int n, T* x, int incx, T* y, int incy), (n, x, incx, y, incy))                       \
  X(P##rot, (int n, T* x, int incx, T* y, int incy, R c, T s), (n, x, incx, y, incy, &c, &s))      \
  X(P##gemv,                                                                                       \
    (char trans, int m, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y,   \
     int incy),                                                                                    \
    (Mode{trans}, m, n, &alpha, a, lda, x, incx, &beta, y, incy))                                  \
  X(P##gbmv,                                                                                       \
    (char trans, int m, int n, int kl, int ku, T alpha, const T* a, int lda, const T* x, int incx, \
     T beta, T* y, int incy),                                                                      \
    (Mode{trans}, m, n, kl, ku, &alpha, a, lda, x, incx, &beta, y, incy))                          \
  X(P##trmv, (char uplo, char trans, char diag, int n, const T* a, int lda, T* x, int incx),       \
    (Mode{uplo}, Mode{trans}, Mode{diag}, n, a, lda, x, incx))                                     \
  X(P##trsv, (char uplo, char trans, char diag, int n, const T* a, int lda, T* x, int incx),       \
    (Mode{uplo}, Mode{trans}, Mode{diag}, n, a, lda, x, incx))                                     \
  X(P##gemm,                                                                                       \
    (char transa, char transb, int m, int n, int k, T alpha, const T* a, int lda, const T* b,      \
     int ldb, T beta, T* c, int ldc),                                                              \
    (Mode{transa}, Mode{transb}, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc))                  \
  X(P##trmm,                                                                                       \
    (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T* a, int lda,      \
     T* b, int ldb),                                                                               \
    (Mode{side}, Mode{uplo}, Mode{trans}, Mode{diag}, m, n, &alpha, a, lda, b, ldb, b, ldb))       \
  X(P##trsm,                                                                                       \
    (char side, char uplo, char trans, char diag, int m, int n, T alpha, const T* a, int lda,      \
     T* b, int ldb),                                                                               \
    (Mode{side}, Mode{uplo}, Mode{trans}, Mode{diag}, m, n, &alpha, a, lda, b, ldb))               \
  __SMELT_LEGACY_MIRRORED(X, P##sy, T, T)

#define __SMELT_LEGACY_REAL(X, P, T, R) \
  __SMELT_LEGACY_GER(X, P##ger, T) __SMELT_LEGACY_MIRRORED_VECTORS(X, P##sy, T, T)

#define __SMELT_LEGACY_COMPLEX(X, P, T, R) \
  __SMELT_LEGACY_GER(X, P##geru, T)        \
  __SMELT_LEGACY_GER(X, P##gerc, T)        \
  __SMELT_LEGACY_MIRRORED(X, P##he, T, R) __SMELT_LEGACY_MIRRORED_VECTORS(X, P##he, T, R)

#define __SMELT_LEGACY_GER(X, name, T)                                                        \
  X(name, (int m, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), \
    (m, n, &alpha, x, incx, y, incy, a, lda))

#define __SMELT_LEGACY_MIRRORED(X, P, T, R)                                                     \
  X(P##mm,                                                                                      \
    (char side, char uplo, int m, int n, T alpha, const T* a, int lda, const T* b, int ldb,     \
     T beta, T* c, int ldc),                                                                    \
    (Mode{side}, Mode{uplo}, m, n, &alpha, a, lda, b, ldb, &beta, c, ldc))                      \
  X(P##rk,                                                                                      \
    (char uplo, char trans, int n, int k, R alpha, const T* a, int lda, R beta, T* c, int ldc), \
    (Mode{uplo}, Mode{trans}, n, k, &alpha, a, lda, &beta, c, ldc))                             \
  X(P##r2k,                                                                                     \
    (char uplo, char trans, int n, int k, T alpha, const T* a, int lda, const T* b, int ldb,    \
     R beta, T* c, int ldc),                                                                    \
    (Mode{uplo}, Mode{trans}, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc))

#define __SMELT_LEGACY_MIRRORED_VECTORS(X, P, T, R)                                                \
  X(P##mv,                                                                                         \
    (char uplo, int n, T alpha, const T* a, int lda, const T* x, int incx, T beta, T* y,           \
     int incy),                                                                                    \
    (Mode{uplo}, n, &alpha, a, lda, x, incx, &beta, y, incy))                                      \
  X(P##r, (char uplo, int n, R alpha, const T* x, int incx, T* a, int lda),                        \
    (Mode{uplo}, n, &alpha, x, incx, a, lda))                                                      \
  X(P##r2, (char uplo, int n, T alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), \
    (Mode{uplo}, n, &alpha, x, incx, y, incy, a, lda))

#define __SMELT_LEGACY_MEASURES(Y, P, I, T, R)                 \
  Y(R, P##asum, (int n, const T* x, int incx), (n, x, incx))   \
  Y(R, P##nrm2, (int n, const T* x, int incx), (n, x, incx))   \
  Y(int, I##amax, (int n, const T* x, int incx), (n, x, incx)) \
  Y(int, I##amin, (int n, const T* x, int incx), (n, x, incx))

#define __SMELT_LEGACY_DOT(Y, name, T) \
  Y(T, name, (int n, const T* x, int incx, const T* y, int incy), (n, x, incx, y, incy))

// clang-format off
#define __SMELT_CUBLAS_LEGACY(X, Y)                                                                \
  __SMELT_FOR_ANY(__SMELT_LEGACY_ANY, X)                                                           \
  __SMELT_FOR_REAL(__SMELT_LEGACY_REAL, X)                                                         \
  __SMELT_FOR_COMPLEX(__SMELT_LEGACY_COMPLEX, X)                                                   \
  X(cublasCsscal, (int n, float alpha, cuComplex* x, int incx), (n, &alpha, x, incx))              \
  X(cublasZdscal, (int n, double alpha, cuDoubleComplex* x, int incx), (n, &alpha, x, incx))       \
  __SMELT_LEGACY_MEASURES(Y, cublasS, cublasIs, float, float)                                      \
  __SMELT_LEGACY_MEASURES(Y, cublasD, cublasId, double, double)                                    \
  __SMELT_LEGACY_MEASURES(Y, cublasSc, cublasIc, cuComplex, float)                                 \
  __SMELT_LEGACY_MEASURES(Y, cublasDz, cublasIz, cuDoubleComplex, double)                          \
  __SMELT_LEGACY_DOT(Y, cublasSdot, float)                                                         \
  __SMELT_LEGACY_DOT(Y, cublasDdot, double)                                                        \
  __SMELT_LEGACY_DOT(Y, cublasCdotu, cuComplex)                                                    \
  __SMELT_LEGACY_DOT(Y, cublasCdotc, cuComplex)                                                    \
  __SMELT_LEGACY_DOT(Y, cublasZdotu, cuDoubleComplex)                                              \
  __SMELT_LEGACY_DOT(Y, cublasZdotc, cuDoubleComplex)
// clang-format on

#define __SMELT_DECLARE_LEGACY(name, parameters, arguments) void name parameters;
#define __SMELT_DECLARE_LEGACY_RESULT(Result, name, parameters, arguments) Result name parameters;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus cublasInit(void);
cublasStatus cublasShutdown(void);
/// The status of this thread's last routine, which it then forgets.
cublasStatus cublasGetError(void);
cublasStatus cublasGetVersion(int* version);
cublasStatus cublasAlloc(int n, int elementBytes, void** memory);
cublasStatus cublasFree(void* memory);
cublasStatus cublasSetKernelStream(cudaStream_t stream);

__SMELT_CUBLAS_LEGACY(__SMELT_DECLARE_LEGACY, __SMELT_DECLARE_LEGACY_RESULT)

#ifdef __cplusplus
}
#endif
