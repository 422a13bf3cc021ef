// Managed memory. A part of cuda_runtime_api.h.
#pragma once

#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04

enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly = 2,
  cudaMemAdviseSetPreferredLocation = 3,
  cudaMemAdviseUnsetPreferredLocation = 4,
  cudaMemAdviseSetAccessedBy = 5,
  cudaMemAdviseUnsetAccessedBy = 6
};

enum cudaMemRangeAttribute {
  cudaMemRangeAttributeReadMostly = 1,
  cudaMemRangeAttributePreferredLocation = 2,
  cudaMemRangeAttributeAccessedBy = 3,
  cudaMemRangeAttributeLastPrefetchLocation = 4,
  cudaMemRangeAttributePreferredLocationType = 5,
  cudaMemRangeAttributePreferredLocationId = 6,
  cudaMemRangeAttributeLastPrefetchLocationType = 7,
  cudaMemRangeAttributeLastPrefetchLocationId = 8
};

#ifdef __cplusplus
extern "C" {
#endif

// Managed memory

__SMELT_API cudaError_t cudaMallocManaged(void** pointer, size_t bytes,
                                          unsigned int flags __SMELT_DEFAULT(cudaMemAttachGlobal));
__SMELT_API cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes, int device,
                                             cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemPrefetchAsync_v2(const void* start, size_t bytes,
                                                struct cudaMemLocation location, unsigned int flags,
                                                cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemAdvise(const void* start, size_t bytes, enum cudaMemoryAdvise advice,
                                      int device);
__SMELT_API cudaError_t cudaMemAdvise_v2(const void* start, size_t bytes,
                                         enum cudaMemoryAdvise advice,
                                         struct cudaMemLocation location);
__SMELT_API cudaError_t cudaMemRangeGetAttribute(void* data, size_t size,
                                                 enum cudaMemRangeAttribute attribute,
                                                 const void* start, size_t bytes);
__SMELT_API cudaError_t cudaMemRangeGetAttributes(void** data, size_t* sizes,
                                                  enum cudaMemRangeAttribute* attributes,
                                                  size_t count, const void* start, size_t bytes);
__SMELT_API cudaError_t
cudaStreamAttachMemAsync(cudaStream_t stream, void* start, size_t bytes __SMELT_DEFAULT(0),
                         unsigned int flags __SMELT_DEFAULT(cudaMemAttachSingle));

#ifdef __cplusplus
}

// A program may include the API inside extern "C".
extern "C++" {

template <class T>
static inline cudaError_t cudaMallocManaged(T** pointer, size_t bytes,
                                            unsigned int flags = cudaMemAttachGlobal) {
  return ::cudaMallocManaged((void**)pointer, bytes, flags);
}

template <class T>
static inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T* start, size_t bytes = 0,
                                                   unsigned int flags = cudaMemAttachSingle) {
  return ::cudaStreamAttachMemAsync(stream, (void*)start, bytes, flags);
}

// From CUDA 13 on, the plain names take a location.
static inline cudaError_t cudaMemPrefetchAsync(const void* start, size_t bytes,
                                               cudaMemLocation location, unsigned int flags,
                                               cudaStream_t stream = 0) {
  return ::cudaMemPrefetchAsync_v2(start, bytes, location, flags, stream);
}

static inline cudaError_t cudaMemAdvise(const void* start, size_t bytes, cudaMemoryAdvise advice,
                                        cudaMemLocation location) {
  return ::cudaMemAdvise_v2(start, bytes, advice, location);
}
}
#endif
