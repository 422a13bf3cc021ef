// NVTX's names for the runtime's objects.
#pragma once

#include "../driver_types.h"
#include "nvToolsExt.h"

#ifdef __cplusplus
extern "C" {
#endif

// NVTX

__SMELT_API void nvtxNameCudaDeviceA(int device, const char* text);
__SMELT_API void nvtxNameCudaDeviceW(int device, const wchar_t* text);
__SMELT_API void nvtxNameCudaStreamA(cudaStream_t stream, const char* text);
__SMELT_API void nvtxNameCudaStreamW(cudaStream_t stream, const wchar_t* text);
__SMELT_API void nvtxNameCudaEventA(cudaEvent_t event, const char* text);
__SMELT_API void nvtxNameCudaEventW(cudaEvent_t event, const wchar_t* text);

#ifdef __cplusplus
}
#endif

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
