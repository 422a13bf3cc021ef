// HIP's host API, for C and C++: CUDA's under other names, and the few calls that differ.
#pragma once

#include <string.h>

#include "../cuda_profiler_api.h"
#include "../cuda_runtime.h"
#include "../smelt/hip/modules.h"
#include "../smelt/hip/names.h"
#include "hip_common.h"
#include "hip_version.h"

typedef int hipDevice_t;
typedef void* hipDeviceptr_t;

// Host memory is always coherent at a synchronisation, and has no NUMA policy.
#define hipHostMallocCoherent 0
#define hipHostMallocNonCoherent 0
#define hipHostMallocNumaUser 0
#define hipEventReleaseToDevice 0
#define hipEventReleaseToSystem 0
#define hipEventDisableSystemFence 0

#define HIP_SYMBOL(symbol) symbol

#ifdef __cplusplus
#define hipHostMalloc cudaMallocHost

struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[256];
  int gcnArch;  ///< Before HIP 6.
  size_t maxSharedMemoryPerMultiProcessor;
  int clockInstructionRate;
  int isLargeBar;
  int asicRevision;
};

static inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  const hipError_t error = cudaGetDeviceProperties(properties, device);
  if (error != hipSuccess) return error;
  strcpy(properties->gcnArchName, "sm_70");
  properties->gcnArch = 0;
  properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
  properties->clockInstructionRate = properties->clockRate;
  properties->isLargeBar = 0;
  properties->asicRevision = 0;
  return hipSuccess;
}
#else
#define hipHostMalloc cudaHostAlloc
#define hipGetDeviceProperties cudaGetDeviceProperties
typedef struct cudaDeviceProp hipDeviceProp_t;
#endif

/// HIP on NVIDIA's platform has this, for programs that also call CUDA.
static inline hipError_t hipCUDAErrorTohipError(cudaError_t error) { return error; }

static inline hipError_t hipInit(unsigned int flags) {
  int count;
  return flags == 0 ? cudaGetDeviceCount(&count) : hipErrorInvalidValue;
}

static inline hipError_t hipRuntimeGetVersion(int* version) {
  if (!version) return hipErrorInvalidValue;
  *version = HIP_VERSION;
  return hipSuccess;
}

static inline hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  int lanes;
  const hipError_t error = cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, ordinal);
  if (!device) return hipErrorInvalidValue;
  if (error == hipSuccess) *device = ordinal;
  return error;
}

#define __SMELT_HIP_COPY(name, kind)                                             \
  static inline hipError_t name(void* to, const void* from, size_t bytes) {      \
    return cudaMemcpy(to, from, bytes, kind);                                    \
  }                                                                              \
  static inline hipError_t name##Async(void* to, const void* from, size_t bytes, \
                                       hipStream_t stream) {                     \
    return cudaMemcpyAsync(to, from, bytes, kind, stream);                       \
  }
__SMELT_HIP_COPY(hipMemcpyHtoD, cudaMemcpyHostToDevice)
__SMELT_HIP_COPY(hipMemcpyDtoH, cudaMemcpyDeviceToHost)
__SMELT_HIP_COPY(hipMemcpyDtoD, cudaMemcpyDeviceToDevice)
#undef __SMELT_HIP_COPY

static inline hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes,
                                             enum cudaMemcpyKind kind, hipStream_t stream) {
  const hipError_t error = cudaMemcpyAsync(to, from, bytes, kind, stream);
  return error == hipSuccess ? cudaStreamSynchronize(stream) : error;
}

/// The rarer errors keep CUDA's names.
static inline const char* hipGetErrorName(hipError_t error) {
#define __SMELT_HIP_NAME(name) \
  if (error == name) return #name;
  __SMELT_HIP_NAME(hipSuccess)
  __SMELT_HIP_NAME(hipErrorInvalidValue)
  __SMELT_HIP_NAME(hipErrorOutOfMemory)
  __SMELT_HIP_NAME(hipErrorInvalidConfiguration)
  __SMELT_HIP_NAME(hipErrorInvalidSymbol)
  __SMELT_HIP_NAME(hipErrorInvalidMemcpyDirection)
  __SMELT_HIP_NAME(hipErrorInvalidDeviceFunction)
  __SMELT_HIP_NAME(hipErrorNoDevice)
  __SMELT_HIP_NAME(hipErrorInvalidDevice)
  __SMELT_HIP_NAME(hipErrorInvalidHandle)
  __SMELT_HIP_NAME(hipErrorNotReady)
  __SMELT_HIP_NAME(hipErrorIllegalAddress)
  __SMELT_HIP_NAME(hipErrorLaunchOutOfResources)
  __SMELT_HIP_NAME(hipErrorAssert)
  __SMELT_HIP_NAME(hipErrorLaunchFailure)
  __SMELT_HIP_NAME(hipErrorNotSupported)
  __SMELT_HIP_NAME(hipErrorUnknown)
#undef __SMELT_HIP_NAME
  return cudaGetErrorName(error);
}
