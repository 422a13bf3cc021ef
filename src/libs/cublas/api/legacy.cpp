// The interface of cublas.h, on top of the present one.
#include <cublas.h>

#include <cctype>
#include <string_view>
#include <utility>

#include "libs/cublas/api/call.h"

namespace {

cublasContext context;
thread_local cublasStatus_t lastStatus = CUBLAS_STATUS_SUCCESS;

/// A letter that stands for a mode. An unknown one gives a number that no mode has.
struct Mode {
  char letter;

  int indexIn(std::string_view letters) const {
    return static_cast<int>(letters.find(static_cast<char>(std::toupper(letter))));
  }
  operator cublasOperation_t() const { return static_cast<cublasOperation_t>(indexIn("NTC")); }
  operator cublasFillMode_t() const { return static_cast<cublasFillMode_t>(indexIn("LU")); }
  operator cublasDiagType_t() const { return static_cast<cublasDiagType_t>(indexIn("NU")); }
  operator cublasSideMode_t() const { return static_cast<cublasSideMode_t>(indexIn("LR")); }
};

}  // namespace

cublasStatus cublasInit() {
  cublasHandle_t trial = nullptr;
  const cublasStatus_t status = cublasCreate_v2(&trial);
  cublasDestroy_v2(trial);
  return status;
}

cublasStatus cublasShutdown() { return cublasSetKernelStream(nullptr); }
cublasStatus cublasGetError() { return std::exchange(lastStatus, CUBLAS_STATUS_SUCCESS); }
cublasStatus cublasGetVersion(int* version) { return cublasGetVersion_v2(&context, version); }
cublasStatus cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(&context, stream);
}

cublasStatus cublasAlloc(int n, int elementBytes, void** memory) {
  if (n <= 0 || elementBytes <= 0 || memory == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  const cudaError_t error = cudaMalloc(memory, size_t{1} * n * elementBytes);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus cublasFree(void* memory) {
  return cudaFree(memory) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INTERNAL_ERROR;
}

#define SMELT_DEFINE_LEGACY(name, parameters, arguments) \
  void name parameters { lastStatus = name##_v2(&context, SMELT_SPREAD arguments); }

#define SMELT_DEFINE_LEGACY_RESULT(Result, name, parameters, arguments) \
  Result name parameters {                                              \
    Result result = {};                                                 \
    lastStatus = name##_v2(&context, SMELT_SPREAD arguments, &result);  \
    return result;                                                      \
  }

__SMELT_CUBLAS_LEGACY(SMELT_DEFINE_LEGACY, SMELT_DEFINE_LEGACY_RESULT)
