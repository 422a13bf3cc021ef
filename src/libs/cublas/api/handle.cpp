// The functions that compute nothing: handles, their settings, names, and copies.
#include <algorithm>
#include <iterator>

#include "libs/common/version.h"
#include "libs/cublas/api/call.h"

using namespace smelt::libs;
using namespace smelt::libs::blas;

namespace {

cublasStatus_t validIf(bool condition) {
  return condition ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

template <class Value>
cublasStatus_t set(cublasHandle_t handle, Value cublasContext::* setting, Value value,
                   bool isValid) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (isValid) handle->*setting = value;
  return validIf(isValid);
}

template <class Value>
cublasStatus_t get(cublasHandle_t handle, Value cublasContext::* setting, Value* value) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (value != nullptr) *value = handle->*setting;
  return validIf(value != nullptr);
}

struct StatusText {
  cublasStatus_t status;
  const char *name, *meaning;
};

StatusText textOf(cublasStatus_t status) {
#define SMELT_TEXT(name, meaning)                         \
  {                                                       \
    CUBLAS_STATUS_##name, "CUBLAS_STATUS_" #name, meaning \
  }
  constexpr StatusText texts[] = {SMELT_TEXT(SUCCESS, "success"),
                                  SMELT_TEXT(NOT_INITIALIZED, "there is no handle, or no device"),
                                  SMELT_TEXT(ALLOC_FAILED, "out of memory"),
                                  SMELT_TEXT(INVALID_VALUE, "an argument is invalid"),
                                  SMELT_TEXT(ARCH_MISMATCH, "the device lacks a feature"),
                                  SMELT_TEXT(MAPPING_ERROR, "a copy to or from the device failed"),
                                  SMELT_TEXT(EXECUTION_FAILED, "a kernel failed"),
                                  SMELT_TEXT(INTERNAL_ERROR, "a fault within the library"),
                                  SMELT_TEXT(NOT_SUPPORTED, "the operation is not supported"),
                                  SMELT_TEXT(LICENSE_ERROR, "a licence is missing")};
#undef SMELT_TEXT
  const auto* found = std::ranges::find(texts, status, &StatusText::status);
  return found != std::end(texts) ? *found : StatusText{status, "<unknown>", "<unknown>"};
}

/// Waits for the copy, unless there is a `stream`.
cublasStatus_t copyMatrix(int rows, int columns, int elementBytes, const void* from,
                          int fromLeading, void* to, int toLeading, const cudaStream_t* stream) {
  if (rows < 0 || columns < 0 || elementBytes <= 0 || fromLeading <= 0 || toLeading <= 0) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  if (rows == 0 || columns == 0) return CUBLAS_STATUS_SUCCESS;
  const size_t size = elementBytes;
  size_t width = rows * size, height = columns;
  size_t fromPitch = fromLeading * size, toPitch = toLeading * size;
  if (height == 1 || (fromPitch == width && toPitch == width)) {
    fromPitch = toPitch = width *= height;
    height = 1;
  }
  const cudaError_t error =
      stream != nullptr
          ? cudaMemcpy2DAsync(to, toPitch, from, fromPitch, width, height, cudaMemcpyDefault,
                              *stream)
          : cudaMemcpy2D(to, toPitch, from, fromPitch, width, height, cudaMemcpyDefault);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return enter(__func__, [&] {
    require(handle != nullptr);
    int devices = 0;
    cudaGetDeviceCount(&devices);
    require(devices > 0, Status::NotInitialized);
    *handle = new cublasContext;
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  if (version != nullptr) *version = CUBLAS_VERSION;
  return validIf(version != nullptr);
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return enter(__func__, [&] {
    tellVersion(type, value, {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH});
  });
}

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
const char* cublasGetStatusName(cublasStatus_t status) { return textOf(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return textOf(status).meaning; }

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return set(handle, &cublasContext::stream, stream, true);
}
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return set(handle, &cublasContext::pointerMode, mode, mode <= CUBLAS_POINTER_MODE_DEVICE);
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(handle, &cublasContext::pointerMode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return set(handle, &cublasContext::mathMode, mode, true);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(handle, &cublasContext::mathMode, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return set(handle, &cublasContext::atomicsMode, mode, mode <= CUBLAS_ATOMICS_ALLOWED);
}
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(handle, &cublasContext::atomicsMode, mode);
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int count) {
  return set(handle, &cublasContext::multiprocessors, count, count >= 0);
}
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* count) {
  return get(handle, &cublasContext::multiprocessors, count);
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  return validIf(reinterpret_cast<uintptr_t>(workspace) % 256 == 0);
}

cublasStatus_t cublasLoggerConfigure(int isOn, int, int, const char*) {
  if (isOn != 0) sayUnsupportedOnce(__func__, "logging");
  return CUBLAS_STATUS_SUCCESS;
}

// A vector is a matrix of one row, and the runtime tells the host's memory from the device's.
#define SMELT_DEFINE_COPIES(vector, matrix)                                                       \
  cublasStatus_t vector(int n, int elementBytes, const void* x, int incx, void* y, int incy) {    \
    return copyMatrix(1, n, elementBytes, x, incx, y, incy, nullptr);                             \
  }                                                                                               \
  cublasStatus_t vector##Async(int n, int elementBytes, const void* x, int incx, void* y,         \
                               int incy, cudaStream_t stream) {                                   \
    return copyMatrix(1, n, elementBytes, x, incx, y, incy, &stream);                             \
  }                                                                                               \
  cublasStatus_t matrix(int rows, int columns, int elementBytes, const void* a, int lda, void* b, \
                        int ldb) {                                                                \
    return copyMatrix(rows, columns, elementBytes, a, lda, b, ldb, nullptr);                      \
  }                                                                                               \
  cublasStatus_t matrix##Async(int rows, int columns, int elementBytes, const void* a, int lda,   \
                               void* b, int ldb, cudaStream_t stream) {                           \
    return copyMatrix(rows, columns, elementBytes, a, lda, b, ldb, &stream);                      \
  }
SMELT_DEFINE_COPIES(cublasSetVector, cublasSetMatrix)
SMELT_DEFINE_COPIES(cublasGetVector, cublasGetMatrix)
