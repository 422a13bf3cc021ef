// cuDNN's handle, statuses and the enums that its parts share. Smelt has no graph API.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cuda_runtime.h"
#include "cudnn_version.h"
#include "library_types.h"

#define CUDNNWINAPI
#define CUDNN_DIM_MAX 8

typedef struct cudnnContext* cudnnHandle_t;

// A status's thousands are its category.
#define CUDNN_STATUS_CATEGORY(status) ((status) / 1000 * 1000)
#define CUDNN_STATUS_SPECIFIC_ERROR(status) ((status) % 1000)

typedef enum {
#define __SMELT_STATUS(name, value) name = value,
#include "smelt/cudnn/statuses.def"
#undef __SMELT_STATUS
  CUDNN_STATUS_ALLOC_FAILED = CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED,
  CUDNN_STATUS_ARCH_MISMATCH = CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH,
  CUDNN_STATUS_MAPPING_ERROR = CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED,
  CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING =
      CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING,
  CUDNN_STATUS_VERSION_MISMATCH = CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH
} cudnnStatus_t;

typedef enum {
  CUDNN_DATA_FLOAT,
  CUDNN_DATA_DOUBLE,
  CUDNN_DATA_HALF,
  CUDNN_DATA_INT8,
  CUDNN_DATA_INT32,
  CUDNN_DATA_INT8x4,
  CUDNN_DATA_UINT8,
  CUDNN_DATA_UINT8x4,
  CUDNN_DATA_INT8x32,
  CUDNN_DATA_BFLOAT16,
  CUDNN_DATA_INT64,
  CUDNN_DATA_BOOLEAN,
  CUDNN_DATA_FP8_E4M3,
  CUDNN_DATA_FP8_E5M2,
  CUDNN_DATA_FAST_FLOAT_FOR_FP8
} cudnnDataType_t;

typedef enum {
  CUDNN_DEFAULT_MATH,
  CUDNN_TENSOR_OP_MATH,
  CUDNN_TENSOR_OP_MATH_ALLOW_CONVERSION,
  CUDNN_FMA_MATH
} cudnnMathType_t;

typedef enum { CUDNN_NOT_PROPAGATE_NAN, CUDNN_PROPAGATE_NAN } cudnnNanPropagation_t;
typedef enum { CUDNN_NON_DETERMINISTIC, CUDNN_DETERMINISTIC } cudnnDeterminism_t;
typedef enum { CUDNN_TENSOR_NCHW, CUDNN_TENSOR_NHWC, CUDNN_TENSOR_NCHW_VECT_C } cudnnTensorFormat_t;

#ifdef __cplusplus
extern "C" {
#endif

size_t cudnnGetVersion(void);
size_t cudnnGetCudartVersion(void);
cudnnStatus_t cudnnGetProperty(libraryPropertyType property, int* value);
const char* cudnnGetErrorString(cudnnStatus_t status);

/// Why this thread's last failed call failed. Reading it clears it.
void cudnnGetLastErrorString(char* message, size_t capacity);

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle);
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle);
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream);
cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream);

#ifdef __cplusplus
}
#endif
