// The handle, statuses and versions.
#include "libs/cudnn/entry.h"

#include <cuda_bf16.h>

#include <cstdio>

namespace smelt::cudnn {
namespace {

thread_local char lastError[256];

cudnnStatus_t statusOf(libs::Status status) {
  switch (status) {
    case libs::Status::Success:
      return CUDNN_STATUS_SUCCESS;
    case libs::Status::NotInitialized:
      return CUDNN_STATUS_NOT_INITIALIZED;
    case libs::Status::InvalidValue:
      return CUDNN_STATUS_BAD_PARAM;
    case libs::Status::NotSupported:
      return CUDNN_STATUS_NOT_SUPPORTED;
    case libs::Status::OutOfMemory:
      return CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    default:
      return CUDNN_STATUS_EXECUTION_FAILED;
  }
}

}  // namespace

cudnnStatus_t answer(const char* function, void (*run)(const void*), const void* body) {
  cudnnStatus_t status{};
  try {
    status = statusOf(libs::attempt(function, [&] { run(body); }));
  } catch (const Refusal& refusal) {
    libs::sayUnsupportedOnce(function, refusal.what);
    status = refusal.status;
  }
  if (status != CUDNN_STATUS_SUCCESS) {
    std::snprintf(lastError, sizeof lastError, "%s: %s", function, cudnnGetErrorString(status));
  }
  return status;
}

void putSome(int* results, int capacity, const int* values, int count) {
  require(capacity >= 0);
  for (int i = 0; results != nullptr && i < capacity && i < count; i++) results[i] = values[i];
}

void putEach(std::initializer_list<int*> results, const int* values, int count) {
  int index = 0;
  for (int* result : results) {
    put(result, index < count ? values[index] : 1);
    index++;
  }
}

Layout supported(const Layout& layout) {
  const cudnnDataType_t type = layout.type;
  if (type != computeTypeOf(type) && type != CUDNN_DATA_HALF && type != CUDNN_DATA_BFLOAT16) {
    unsupported("data other than float, double, half and bfloat16");
  }
  if (layout.count() > INT32_MAX || layout.span() > INT32_MAX) {
    unsupported("a tensor of 2^31 elements or more");
  }
  for (const int stride : layout.strides) {
    if (stride < 0) unsupported("a negative stride");
  }
  return layout;
}

double scalarOf(const void* scalar, const Layout& tensor) {
  return valueOf(scalar, computeTypeOf(tensor.type));
}

Layer forwardLayer(const void* alpha, cudnnTensorDescriptor_t xDesc, const void* x,
                   const void* beta, cudnnTensorDescriptor_t yDesc, void* y) {
  const Tensor input = tensorOf(xDesc, x), output = tensorOf(yDesc, y);
  require(areAlike(input, output));
  return {.x = input, .y = output, .blend = blendOf(alpha, beta, output)};
}

double valueOf(const void* element, cudnnDataType_t type) {
  require(element != nullptr);
  if (type == CUDNN_DATA_DOUBLE) return *static_cast<const double*>(element);
  if (type == CUDNN_DATA_HALF) return __half2float(*static_cast<const __half*>(element));
  if (type == CUDNN_DATA_BFLOAT16)
    return __bfloat162float(*static_cast<const __nv_bfloat16*>(element));
  return *static_cast<const float*>(element);
}

}  // namespace smelt::cudnn

using namespace smelt::cudnn;

size_t cudnnGetVersion() { return CUDNN_VERSION; }

size_t cudnnGetCudartVersion() { return CUDART_VERSION; }

cudnnStatus_t cudnnGetProperty(libraryPropertyType property, int* value) {
  constexpr int parts[] = {CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL};
  return answer(__func__, [&] { given(value) = parts[upTo(PATCH_LEVEL, property)]; });
}

const char* cudnnGetErrorString(cudnnStatus_t status) {
  switch (status) {
#define __SMELT_STATUS(name, value) \
  case name:                        \
    return #name;
#include <smelt/cudnn/statuses.def>
#undef __SMELT_STATUS
  }
  return "CUDNN_UNKNOWN_STATUS";
}

void cudnnGetLastErrorString(char* message, size_t capacity) {
  if (message != nullptr) std::snprintf(message, capacity, "%s", lastError);
  lastError[0] = '\0';
}

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  return answer(__func__, [&] {
    cudnnHandle_t& created = given(handle);
    int devices = 0;
    require(cudaGetDeviceCount(&devices) == cudaSuccess, smelt::libs::Status::NotInitialized);
    created = new cudnnContext;
  });
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  return answer(__func__, [&] { delete handle; });
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return answer(__func__, [&] { given(handle).stream = stream; });
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t* stream) {
  return answer(__func__, [&] { given(stream) = streamOf(handle); });
}
