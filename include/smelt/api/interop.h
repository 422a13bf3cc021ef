// Memory that is shared with OpenGL and Vulkan. Part of cuda_runtime_api.h.
#pragma once

#include "../../texture_types.h"

typedef struct cudaGraphicsResource* cudaGraphicsResource_t;
typedef struct CUexternalMemory_st* cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st* cudaExternalSemaphore_t;

enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone = 0,
  cudaGraphicsRegisterFlagsReadOnly = 1,
  cudaGraphicsRegisterFlagsWriteDiscard = 2,
  cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
  cudaGraphicsRegisterFlagsTextureGather = 8
};

enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone = 0,
  cudaGraphicsMapFlagsReadOnly = 1,
  cudaGraphicsMapFlagsWriteDiscard = 2
};

enum cudaGraphicsCubeFace {
  cudaGraphicsCubeFacePositiveX = 0,
  cudaGraphicsCubeFaceNegativeX = 1,
  cudaGraphicsCubeFacePositiveY = 2,
  cudaGraphicsCubeFaceNegativeY = 3,
  cudaGraphicsCubeFacePositiveZ = 4,
  cudaGraphicsCubeFaceNegativeZ = 5
};

enum cudaGLDeviceList {
  cudaGLDeviceListAll = 1,
  cudaGLDeviceListCurrentFrame = 2,
  cudaGLDeviceListNextFrame = 3
};

enum cudaGLMapFlags {
  cudaGLMapFlagsNone = 0,
  cudaGLMapFlagsReadOnly = 1,
  cudaGLMapFlagsWriteDiscard = 2
};

#define cudaExternalMemoryDedicated 0x1
#define cudaExternalSemaphoreSignalSkipNvSciBufMemSync 0x1
#define cudaExternalSemaphoreWaitSkipNvSciBufMemSync 0x2

enum cudaExternalMemoryHandleType {
  cudaExternalMemoryHandleTypeOpaqueFd = 1,
  cudaExternalMemoryHandleTypeOpaqueWin32 = 2,
  cudaExternalMemoryHandleTypeOpaqueWin32Kmt = 3,
  cudaExternalMemoryHandleTypeD3D12Heap = 4,
  cudaExternalMemoryHandleTypeD3D12Resource = 5,
  cudaExternalMemoryHandleTypeD3D11Resource = 6,
  cudaExternalMemoryHandleTypeD3D11ResourceKmt = 7,
  cudaExternalMemoryHandleTypeNvSciBuf = 8
};

enum cudaExternalSemaphoreHandleType {
  cudaExternalSemaphoreHandleTypeOpaqueFd = 1,
  cudaExternalSemaphoreHandleTypeOpaqueWin32 = 2,
  cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt = 3,
  cudaExternalSemaphoreHandleTypeD3D12Fence = 4,
  cudaExternalSemaphoreHandleTypeD3D11Fence = 5,
  cudaExternalSemaphoreHandleTypeNvSciSync = 6,
  cudaExternalSemaphoreHandleTypeKeyedMutex = 7,
  cudaExternalSemaphoreHandleTypeKeyedMutexKmt = 8,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd = 9,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32 = 10
};

union __smelt_external_handle {
  int fd;
  struct {
    void* handle;
    const void* name;
  } win32;
  const void* nvSciBufObject;
  const void* nvSciSyncObj;
};

struct __smelt_semaphore_state {
  struct {
    unsigned long long value;
  } fence;
  union {
    void* fence;
    unsigned long long reserved;
  } nvSciSync;
  struct {
    unsigned long long key;
    unsigned int timeoutMs;
  } keyedMutex;
};

struct cudaExternalMemoryHandleDesc {
  enum cudaExternalMemoryHandleType type;
  union __smelt_external_handle handle;
  unsigned long long size;
  unsigned int flags;
};

struct cudaExternalMemoryBufferDesc {
  unsigned long long offset;
  unsigned long long size;
  unsigned int flags;
};

struct cudaExternalMemoryMipmappedArrayDesc {
  unsigned long long offset;
  struct cudaChannelFormatDesc formatDesc;
  struct cudaExtent extent;
  unsigned int flags;
  unsigned int numLevels;
};

struct cudaExternalSemaphoreHandleDesc {
  enum cudaExternalSemaphoreHandleType type;
  union __smelt_external_handle handle;
  unsigned int flags;
};

struct cudaExternalSemaphoreSignalParams {
  struct __smelt_semaphore_state params;
  unsigned int flags;
};

struct cudaExternalSemaphoreWaitParams {
  struct __smelt_semaphore_state params;
  unsigned int flags;
};

#ifdef __cplusplus
extern "C" {
#endif

// OpenGL's buffers and images

__SMELT_API cudaError_t cudaGLGetDevices(unsigned int* count, int* devices, unsigned int capacity,
                                         enum cudaGLDeviceList list);
__SMELT_API cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource,
                                                     unsigned int buffer, unsigned int flags);
__SMELT_API cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource,
                                                    unsigned int image, unsigned int target,
                                                    unsigned int flags);
__SMELT_API cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
__SMELT_API cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource,
                                                        unsigned int flags);
__SMELT_API cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources,
                                                 cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources,
                                                   cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, size_t* bytes,
                                                             cudaGraphicsResource_t resource);
__SMELT_API cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array,
                                                              cudaGraphicsResource_t resource,
                                                              unsigned int index,
                                                              unsigned int level);
__SMELT_API cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(
    cudaMipmappedArray_t* mipmap, cudaGraphicsResource_t resource);

// The retired calls for OpenGL's buffers

__SMELT_API cudaError_t cudaGLSetGLDevice(int device);
__SMELT_API cudaError_t cudaGLRegisterBufferObject(unsigned int buffer);
__SMELT_API cudaError_t cudaGLUnregisterBufferObject(unsigned int buffer);
__SMELT_API cudaError_t cudaGLSetBufferObjectMapFlags(unsigned int buffer, unsigned int flags);
__SMELT_API cudaError_t cudaGLMapBufferObject(void** pointer, unsigned int buffer);
__SMELT_API cudaError_t cudaGLMapBufferObjectAsync(void** pointer, unsigned int buffer,
                                                   cudaStream_t stream);
__SMELT_API cudaError_t cudaGLUnmapBufferObject(unsigned int buffer);
__SMELT_API cudaError_t cudaGLUnmapBufferObjectAsync(unsigned int buffer, cudaStream_t stream);

// External memory and semaphores

__SMELT_API cudaError_t cudaImportExternalMemory(
    cudaExternalMemory_t* memory, const struct cudaExternalMemoryHandleDesc* description);
__SMELT_API cudaError_t cudaExternalMemoryGetMappedBuffer(
    void** pointer, cudaExternalMemory_t memory, const struct cudaExternalMemoryBufferDesc* range);
__SMELT_API cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
__SMELT_API cudaError_t cudaImportExternalSemaphore(
    cudaExternalSemaphore_t* semaphore, const struct cudaExternalSemaphoreHandleDesc* description);
__SMELT_API cudaError_t
cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                  const struct cudaExternalSemaphoreSignalParams* states,
                                  unsigned int count, cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaWaitExternalSemaphoresAsync(
    const cudaExternalSemaphore_t* semaphores, const struct cudaExternalSemaphoreWaitParams* states,
    unsigned int count, cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);

#ifdef __cplusplus
}
#endif
