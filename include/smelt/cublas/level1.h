// cuBLAS's routines on vectors. Part of cublas_api.h, which explains the table.
#pragma once

#define __SMELT_LEVEL1_ANY(X, P, T, R)                                                           \
  X(P##axpy_v2, axpy, T,                                                                         \
    (cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y, int incy),        \
    (n, alpha, x, incx, y, incy))                                                                \
  X(P##copy_v2, copyVector, T,                                                                   \
    (cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy), (n, x, incx, y, incy)) \
  X(P##scal_v2, scal, T, (cublasHandle_t handle, int n, const T* alpha, T* x, int incx),         \
    (n, alpha, x, incx))                                                                         \
  X(P##swap_v2, swapVectors, T, (cublasHandle_t handle, int n, T* x, int incx, T* y, int incy),  \
    (n, x, incx, y, incy))                                                                       \
  X(P##rot_v2, rot<false>, T,                                                                    \
    (cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const R* c, const T* s),      \
    (n, x, incx, y, incy, c, s))

#define __SMELT_LEVEL1_REAL(X, P, T, R)                                                    \
  X(P##dot_v2, dot<false>, T,                                                              \
    (cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result), \
    (n, x, incx, y, incy, result))                                                         \
  X(P##rotg_v2, rotg, T, (cublasHandle_t handle, T * a, T * b, T * c, T * s), (a, b, c, s))

#define __SMELT_LEVEL1_COMPLEX(X, P, T, R)                                                 \
  X(P##dotu_v2, dot<false>, T,                                                             \
    (cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result), \
    (n, x, incx, y, incy, result))                                                         \
  X(P##dotc_v2, dot<true>, T,                                                              \
    (cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, T* result), \
    (n, x, incx, y, incy, result))

// These have irregular prefixes.
#define __SMELT_LEVEL1_MEASURES(X, P, I, T, R)                                               \
  X(P##asum_v2, measure<Measure::SumOfMagnitudes>, T,                                        \
    (cublasHandle_t handle, int n, const T* x, int incx, R* result), (n, x, incx, result))   \
  X(P##nrm2_v2, measure<Measure::Norm>, T,                                                   \
    (cublasHandle_t handle, int n, const T* x, int incx, R* result), (n, x, incx, result))   \
  X(I##amax_v2, measure<Measure::IndexOfLargest>, T,                                         \
    (cublasHandle_t handle, int n, const T* x, int incx, int* result), (n, x, incx, result)) \
  X(I##amin_v2, measure<Measure::IndexOfSmallest>, T,                                        \
    (cublasHandle_t handle, int n, const T* x, int incx, int* result), (n, x, incx, result))

#define __SMELT_LEVEL1_MIXED(X, P, T, R)                                                       \
  X(P##scal_v2, scalByReal, T, (cublasHandle_t handle, int n, const R* alpha, T* x, int incx), \
    (n, alpha, x, incx))                                                                       \
  X(P##rot_v2, rot<true>, T,                                                                   \
    (cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const R* c, const R* s),    \
    (n, x, incx, y, incy, c, s))

#define __SMELT_CUBLAS_LEVEL1(X)                                          \
  __SMELT_FOR_ANY(__SMELT_LEVEL1_ANY, X)                                  \
  __SMELT_FOR_REAL(__SMELT_LEVEL1_REAL, X)                                \
  __SMELT_FOR_COMPLEX(__SMELT_LEVEL1_COMPLEX, X)                          \
  __SMELT_LEVEL1_MEASURES(X, cublasS, cublasIs, float, float)             \
  __SMELT_LEVEL1_MEASURES(X, cublasD, cublasId, double, double)           \
  __SMELT_LEVEL1_MEASURES(X, cublasSc, cublasIc, cuComplex, float)        \
  __SMELT_LEVEL1_MEASURES(X, cublasDz, cublasIz, cuDoubleComplex, double) \
  __SMELT_LEVEL1_MIXED(X, cublasCs, cuComplex, float)                     \
  __SMELT_LEVEL1_MIXED(X, cublasZd, cuDoubleComplex, double)
