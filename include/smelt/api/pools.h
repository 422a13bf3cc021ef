// Stream-ordered allocation. Part of cuda_runtime_api.h.
#pragma once

typedef struct CUmemPoolHandle_st* cudaMemPool_t;

enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1,
  cudaMemPoolReuseAllowOpportunistic = 2,
  cudaMemPoolReuseAllowInternalDependencies = 3,
  cudaMemPoolAttrReleaseThreshold = 4,
  cudaMemPoolAttrReservedMemCurrent = 5,
  cudaMemPoolAttrReservedMemHigh = 6,
  cudaMemPoolAttrUsedMemCurrent = 7,
  cudaMemPoolAttrUsedMemHigh = 8
};

enum cudaMemAllocationType {
  cudaMemAllocationTypeInvalid = 0,
  cudaMemAllocationTypePinned = 1,
  cudaMemAllocationTypeMax = 0x7fffffff
};

enum cudaMemAllocationHandleType {
  cudaMemHandleTypeNone = 0,
  cudaMemHandleTypePosixFileDescriptor = 1,
  cudaMemHandleTypeWin32 = 2,
  cudaMemHandleTypeWin32Kmt = 4,
  cudaMemHandleTypeFabric = 8
};

enum cudaMemAccessFlags {
  cudaMemAccessFlagsProtNone = 0,
  cudaMemAccessFlagsProtRead = 1,
  cudaMemAccessFlagsProtReadWrite = 3
};

struct cudaMemAccessDesc {
  struct cudaMemLocation location;
  enum cudaMemAccessFlags flags;
};

struct cudaMemPoolProps {
  enum cudaMemAllocationType allocType;
  enum cudaMemAllocationHandleType handleTypes;
  struct cudaMemLocation location;
  void* win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
};

#ifdef __cplusplus
extern "C" {
#endif

// Stream-ordered allocation

__SMELT_API cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream);
__SMELT_API cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                                cudaStream_t stream);
__SMELT_API cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
__SMELT_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool,
                                          const struct cudaMemPoolProps* properties);
__SMELT_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
__SMELT_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes);
__SMELT_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                                void* value);
__SMELT_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
                                                void* value);
__SMELT_API cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                             struct cudaMemLocation* location);
__SMELT_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
                                             const struct cudaMemAccessDesc* accesses,
                                             size_t count);
__SMELT_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
__SMELT_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
__SMELT_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);

#ifdef __cplusplus
}
#endif
