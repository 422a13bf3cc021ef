// cuBLASXt's GEMM, whose matrices may be in the host's memory. There is one device to run it on.
#pragma once

#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;

#define __SMELT_DECLARE_XT_GEMM(name, T)                                                           \
  cublasStatus_t name(cublasXtHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                      size_t m, size_t n, size_t k, const T* alpha, const T* A, size_t lda,        \
                      const T* B, size_t ldb, const T* beta, T* C, size_t ldc)

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
/// The size changes nothing: whole matrices go to the device.
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* size);

__SMELT_DECLARE_XT_GEMM(cublasXtSgemm, float);
__SMELT_DECLARE_XT_GEMM(cublasXtDgemm, double);
__SMELT_DECLARE_XT_GEMM(cublasXtCgemm, cuComplex);
__SMELT_DECLARE_XT_GEMM(cublasXtZgemm, cuDoubleComplex);

#ifdef __cplusplus
}
#endif
