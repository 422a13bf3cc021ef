// Calls that programs often make on an optional path. They are declared so that such programs
// build; each prints a line and returns cudaErrorNotSupported. Part of cuda_runtime_api.h.
#pragma once

#include "interop.h"

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01

typedef struct cudaIpcMemHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;

typedef struct cudaIpcEventHandle_st {
  char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;

struct cudaMemPoolPtrExportData {
  unsigned char reserved[64];
};

enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault = 0,
  cudaEnableLegacyStream = 1,
  cudaEnablePerThreadDefaultStream = 2
};

enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess = 0,
  cudaDriverEntryPointSymbolNotFound = 1,
  cudaDriverEntryPointVersionNotSufficent = 2
};

#ifdef __cplusplus
extern "C" {
#endif

// Declared, but not supported

__SMELT_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer);
__SMELT_API cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle,
                                             unsigned int flags);
__SMELT_API cudaError_t cudaIpcCloseMemHandle(void* pointer);
__SMELT_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event);
__SMELT_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle);
__SMELT_API cudaError_t cudaMemPoolExportToShareableHandle(void* handle, cudaMemPool_t pool,
                                                           enum cudaMemAllocationHandleType type,
                                                           unsigned int flags);
__SMELT_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* handle,
                                                             enum cudaMemAllocationHandleType type,
                                                             unsigned int flags);
__SMELT_API cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData* data,
                                                 void* pointer);
__SMELT_API cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool,
                                                 struct cudaMemPoolPtrExportData* data);

__SMELT_API cudaError_t
cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t* mipmap, cudaExternalMemory_t memory,
                                          const struct cudaExternalMemoryMipmappedArrayDesc* shape);

__SMELT_API cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                                       const cudaLaunchConfig_t* config);
__SMELT_API cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* kernel,
                                                             const cudaLaunchConfig_t* config);

__SMELT_API cudaError_t
cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                        enum cudaDriverEntryPointQueryResult* result __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** function, unsigned int version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult* result __SMELT_DEFAULT(0));

#ifdef __cplusplus
}
#endif
