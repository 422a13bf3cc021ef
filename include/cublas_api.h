// cuBLAS's functions under their full names. Programs include cublas_v2.h, or the older cublas.h.
#pragma once

// Programs test this name to learn whether cuBLAS is declared.
#define CUBLAS_API_H_

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 2
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VER_BUILD 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

#define CUBLASAPI
#define CUBLASWINAPI

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#include "smelt/cublas/types.h"

// The routines that come in several types are listed in tables, from which they are declared here
// and defined in the library. A row is X(name, what computes it, type, parameters, arguments). P is
// the name's prefix, T the type of an element, and R that of its real part.
#include "smelt/cublas/gemm.h"
#include "smelt/cublas/level1.h"
#include "smelt/cublas/level2.h"
#include "smelt/cublas/level3.h"
#include "smelt/cublas/lu.h"

#define __SMELT_FOR_REAL(rows, X) rows(X, cublasS, float, float) rows(X, cublasD, double, double)
#define __SMELT_FOR_COMPLEX(rows, X) \
  rows(X, cublasC, cuComplex, float) rows(X, cublasZ, cuDoubleComplex, double)
#define __SMELT_FOR_ANY(rows, X) __SMELT_FOR_REAL(rows, X) __SMELT_FOR_COMPLEX(rows, X)
#define __SMELT_DECLARE_ROUTINE(name, routine, T, parameters, arguments) \
  cublasStatus_t name parameters;

#ifdef __cplusplus
extern "C" {
#endif

__SMELT_CUBLAS_LEVEL1(__SMELT_DECLARE_ROUTINE)
__SMELT_CUBLAS_LEVEL2(__SMELT_DECLARE_ROUTINE)
__SMELT_CUBLAS_LEVEL3(__SMELT_DECLARE_ROUTINE)
__SMELT_CUBLAS_GEMM(__SMELT_DECLARE_ROUTINE)
__SMELT_CUBLAS_LU(__SMELT_DECLARE_ROUTINE)
#if defined(__cplusplus) && __cplusplus >= 201103L
__SMELT_CUBLAS_HALF_GEMM(__SMELT_DECLARE_ROUTINE)
#endif

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version);
cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value);
size_t cublasGetCudartVersion(void);
const char* cublasGetStatusName(cublasStatus_t status);
const char* cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode);

// These settings change nothing.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count);
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes);
cublasStatus_t cublasLoggerConfigure(int isOn, int toStdout, int toStderr, const char* file);

// Set copies to the device, and Get from it.
cublasStatus_t cublasSetVector(int n, int elementBytes, const void* x, int incx, void* y, int incy);
cublasStatus_t cublasGetVector(int n, int elementBytes, const void* x, int incx, void* y, int incy);
cublasStatus_t cublasSetMatrix(int rows, int columns, int elementBytes, const void* A, int lda,
                               void* B, int ldb);
cublasStatus_t cublasGetMatrix(int rows, int columns, int elementBytes, const void* A, int lda,
                               void* B, int ldb);
cublasStatus_t cublasSetVectorAsync(int n, int elementBytes, const void* x, int incx, void* y,
                                    int incy, cudaStream_t stream);
cublasStatus_t cublasGetVectorAsync(int n, int elementBytes, const void* x, int incx, void* y,
                                    int incy, cudaStream_t stream);
cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int elementBytes, const void* A, int lda,
                                    void* B, int ldb, cudaStream_t stream);
cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int elementBytes, const void* A, int lda,
                                    void* B, int ldb, cudaStream_t stream);

// The routines whose types are arguments.
cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType,
                            const void* x, cudaDataType xType, int incx, void* y,
                            cudaDataType yType, int incy, cudaDataType executionType);
cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType,
                            void* x, cudaDataType xType, int incx, cudaDataType executionType);
cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                           int incx, const void* y, cudaDataType yType, int incy, void* result,
                           cudaDataType resultType, cudaDataType executionType);
cublasStatus_t cublasDotcEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                            int incx, const void* y, cudaDataType yType, int incy, void* result,
                            cudaDataType resultType, cudaDataType executionType);
cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType xType,
                            int incx, void* result, cudaDataType resultType,
                            cudaDataType executionType);
cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa,
                             cublasOperation_t transb, int m, int n, int k, const float* alpha,
                             const void* A, cudaDataType aType, int lda, const void* B,
                             cudaDataType bType, int ldb, const float* beta, void* C,
                             cudaDataType cType, int ldc);
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void* alpha,
                            const void* A, cudaDataType aType, int lda, const void* B,
                            cudaDataType bType, int ldb, const void* beta, void* C,
                            cudaDataType cType, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                   const void* const A[], cudaDataType aType, int lda,
                                   const void* const B[], cudaDataType bType, int ldb,
                                   const void* beta, void* const C[], cudaDataType cType, int ldc,
                                   int batchCount, cublasComputeType_t computeType,
                                   cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* A, cudaDataType aType, int lda, long long strideA, const void* B,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* C, cudaDataType cType,
    int ldc, long long strideC, int batchCount, cublasComputeType_t computeType,
    cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
}

// Before CUDA 11 the compute type was a cudaDataType. The library knows either by its number.
extern "C++" {
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                   cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                   const void* A, cudaDataType aType, int lda, const void* B,
                                   cudaDataType bType, int ldb, const void* beta, void* C,
                                   cudaDataType cType, int ldc, cudaDataType computeType,
                                   cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, B, bType, ldb, beta, C,
                      cType, ldc, cublasComputeType_t(computeType), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* const A[], cudaDataType aType, int lda, const void* const B[],
    cudaDataType bType, int ldb, const void* beta, void* const C[], cudaDataType cType, int ldc,
    int batchCount, cudaDataType computeType, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, B, bType, ldb,
                             beta, C, cType, ldc, batchCount, cublasComputeType_t(computeType),
                             algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* A, cudaDataType aType, int lda, long long strideA, const void* B,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* C, cudaDataType cType,
    int ldc, long long strideC, int batchCount, cudaDataType computeType,
    cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, A, aType, lda, strideA,
                                    B, bType, ldb, strideB, beta, C, cType, ldc, strideC,
                                    batchCount, cublasComputeType_t(computeType), algorithm);
}
}
#endif
