// The runtime API, for C and C++.
#pragma once

// Programs test this name to learn whether the API is present.
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 12020

#include "builtin_types.h"

#ifdef __cplusplus
#define __SMELT_DEFAULT(value) = value
#else
#define __SMELT_DEFAULT(value)
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Errors and versions

__SMELT_API cudaError_t cudaGetLastError(void);
__SMELT_API cudaError_t cudaPeekAtLastError(void);
__SMELT_API const char* cudaGetErrorName(cudaError_t error);
__SMELT_API const char* cudaGetErrorString(cudaError_t error);
__SMELT_API cudaError_t cudaDriverGetVersion(int* version);
__SMELT_API cudaError_t cudaRuntimeGetVersion(int* version);

// Devices

__SMELT_API cudaError_t cudaGetDeviceCount(int* count);
__SMELT_API cudaError_t cudaGetDevice(int* device);
__SMELT_API cudaError_t cudaSetDevice(int device);
__SMELT_API cudaError_t cudaChooseDevice(int* device, const struct cudaDeviceProp* wanted);
__SMELT_API cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device);
__SMELT_API cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute,
                                               int device);
__SMELT_API cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device);
__SMELT_API cudaError_t cudaDeviceSynchronize(void);
__SMELT_API cudaError_t cudaDeviceReset(void);
__SMELT_API cudaError_t cudaGetDeviceFlags(unsigned int* flags);
__SMELT_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
__SMELT_API cudaError_t cudaDeviceGetLimit(size_t* value, enum cudaLimit limit);
__SMELT_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
__SMELT_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache* config);
__SMELT_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
__SMELT_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig* config);
__SMELT_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
__SMELT_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
__SMELT_API cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer);
__SMELT_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
__SMELT_API cudaError_t cudaDeviceDisablePeerAccess(int peer);

// The retired names of the calls above

__SMELT_API cudaError_t cudaThreadSynchronize(void);
__SMELT_API cudaError_t cudaThreadExit(void);
__SMELT_API cudaError_t cudaThreadGetLimit(size_t* value, enum cudaLimit limit);
__SMELT_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
__SMELT_API cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache* config);
__SMELT_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);

// Allocation

__SMELT_API cudaError_t cudaMalloc(void** pointer, size_t bytes);
__SMELT_API cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height);
__SMELT_API cudaError_t cudaMalloc3D(struct cudaPitchedPtr* pointer, struct cudaExtent extent);
__SMELT_API cudaError_t cudaFree(void* pointer);
__SMELT_API cudaError_t cudaMallocHost(void** pointer, size_t bytes);
__SMELT_API cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned int flags);
__SMELT_API cudaError_t cudaHostGetFlags(unsigned int* flags, void* pointer);
__SMELT_API cudaError_t cudaHostGetDevicePointer(void** devicePointer, void* hostPointer,
                                                 unsigned int flags);
__SMELT_API cudaError_t cudaFreeHost(void* pointer);
__SMELT_API cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned int flags);
__SMELT_API cudaError_t cudaHostUnregister(void* pointer);
__SMELT_API cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes);
__SMELT_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes,
                                                 const void* pointer);
__SMELT_API cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
__SMELT_API cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);
/// The one variable that `text` names, unless `text` is itself a variable; or else `text`.
__SMELT_API const void* __smeltSymbolNamed(const char* text, size_t capacity);

// Copies and fills

__SMELT_API cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes,
                                   enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes,
                                        enum cudaMemcpyKind kind,
                                        cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                     size_t width, size_t height, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from,
                                          size_t fromPitch, size_t width, size_t height,
                                          enum cudaMemcpyKind kind,
                                          cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms* copy);
__SMELT_API cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms* copy,
                                          cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms* copy);
__SMELT_API cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms* copy,
                                              cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice,
                                       size_t bytes);
__SMELT_API cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from,
                                            int fromDevice, size_t bytes,
                                            cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpyToSymbol(
    const void* symbol, const void* from, size_t bytes, size_t offset __SMELT_DEFAULT(0),
    enum cudaMemcpyKind kind __SMELT_DEFAULT(cudaMemcpyHostToDevice));
__SMELT_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                                size_t offset, enum cudaMemcpyKind kind,
                                                cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t
cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset __SMELT_DEFAULT(0),
                     enum cudaMemcpyKind kind __SMELT_DEFAULT(cudaMemcpyDeviceToHost));
__SMELT_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes,
                                                  size_t offset, enum cudaMemcpyKind kind,
                                                  cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemset(void* to, int value, size_t bytes);
__SMELT_API cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
                                        cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width,
                                     size_t height);
__SMELT_API cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width,
                                          size_t height, cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent);
__SMELT_API cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value,
                                          struct cudaExtent extent,
                                          cudaStream_t stream __SMELT_DEFAULT(0));

// Streams

__SMELT_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
__SMELT_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags);
__SMELT_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags,
                                                     int priority);
__SMELT_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
__SMELT_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags);
__SMELT_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
__SMELT_API cudaError_t cudaStreamQuery(cudaStream_t stream);
__SMELT_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
__SMELT_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                            unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                              void* userData, unsigned int flags);
__SMELT_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
                                           void* userData);

// Events

__SMELT_API cudaError_t cudaEventCreate(cudaEvent_t* event);
__SMELT_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags);
__SMELT_API cudaError_t cudaEventDestroy(cudaEvent_t event);
__SMELT_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event,
                                                 cudaStream_t stream __SMELT_DEFAULT(0),
                                                 unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaEventQuery(cudaEvent_t event);
__SMELT_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
__SMELT_API cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start,
                                             cudaEvent_t end);

// Kernels

__SMELT_API cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                         void** arguments, size_t sharedBytes, cudaStream_t stream);
__SMELT_API cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                                    void** arguments, size_t sharedBytes,
                                                    cudaStream_t stream);
__SMELT_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes* attributes,
                                              const void* kernel);
__SMELT_API cudaError_t cudaFuncSetAttribute(const void* kernel, enum cudaFuncAttribute attribute,
                                             int value);
__SMELT_API cudaError_t cudaFuncSetCacheConfig(const void* kernel, enum cudaFuncCache config);
__SMELT_API cudaError_t cudaFuncSetSharedMemConfig(const void* kernel,
                                                   enum cudaSharedMemConfig config);
__SMELT_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks,
                                                                      const void* kernel,
                                                                      int blockSize,
                                                                      size_t sharedBytes);
__SMELT_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* kernel, int blockSize, size_t sharedBytes, unsigned int flags);
__SMELT_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes,
                                                                  const void* kernel, int blocks,
                                                                  int blockSize);

#ifdef __cplusplus
/// What <<<...>>> calls before the kernel's stub.
__SMELT_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                 cudaStream_t stream = 0);
}
#endif

#include "smelt/api/graphs.h"
#include "smelt/api/managed.h"
#include "smelt/api/textures.h"

#undef __SMELT_DEFAULT
