// Arrays, textures and surfaces. cuda_runtime_api.h includes this file.
#pragma once

#include "../../texture_types.h"

#ifdef __cplusplus
extern "C" {
#endif

// Arrays

__SMELT_API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                               enum cudaChannelFormatKind kind);
__SMELT_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc* format,
                                           cudaArray_const_t array);
__SMELT_API cudaError_t cudaMallocArray(cudaArray_t* array,
                                        const struct cudaChannelFormatDesc* format, size_t width,
                                        size_t height __SMELT_DEFAULT(0),
                                        unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMalloc3DArray(cudaArray_t* array,
                                          const struct cudaChannelFormatDesc* format,
                                          struct cudaExtent extent,
                                          unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaFreeArray(cudaArray_t array);
__SMELT_API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc* format,
                                         struct cudaExtent* extent, unsigned int* flags,
                                         cudaArray_t array);
__SMELT_API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                                 const struct cudaChannelFormatDesc* format,
                                                 struct cudaExtent extent, unsigned int levels,
                                                 unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array,
                                                   cudaMipmappedArray_const_t mipmap,
                                                   unsigned int level);
__SMELT_API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);

// Copies to and from arrays

/// In each of these, a place in an array is a byte of a row, and a row.
__SMELT_API cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t toByte, size_t toRow,
                                            const void* from, size_t fromPitch, size_t width,
                                            size_t height, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t toByte, size_t toRow,
                                                 const void* from, size_t fromPitch, size_t width,
                                                 size_t height, enum cudaMemcpyKind kind,
                                                 cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpy2DFromArray(void* to, size_t toPitch, cudaArray_const_t from,
                                              size_t fromByte, size_t fromRow, size_t width,
                                              size_t height, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t toPitch, cudaArray_const_t from,
                                                   size_t fromByte, size_t fromRow, size_t width,
                                                   size_t height, enum cudaMemcpyKind kind,
                                                   cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t
cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toByte, size_t toRow, cudaArray_const_t from,
                         size_t fromByte, size_t fromRow, size_t width, size_t height,
                         enum cudaMemcpyKind kind __SMELT_DEFAULT(cudaMemcpyDeviceToDevice));
__SMELT_API cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t toByte, size_t toRow,
                                          const void* from, size_t bytes, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t toByte, size_t toRow,
                                               const void* from, size_t bytes,
                                               enum cudaMemcpyKind kind,
                                               cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t fromByte,
                                            size_t fromRow, size_t bytes, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t fromByte,
                                                 size_t fromRow, size_t bytes,
                                                 enum cudaMemcpyKind kind,
                                                 cudaStream_t stream __SMELT_DEFAULT(0));
__SMELT_API cudaError_t
cudaMemcpyArrayToArray(cudaArray_t to, size_t toByte, size_t toRow, cudaArray_const_t from,
                       size_t fromByte, size_t fromRow, size_t bytes,
                       enum cudaMemcpyKind kind __SMELT_DEFAULT(cudaMemcpyDeviceToDevice));

// Texture and surface objects

__SMELT_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object,
                                                const struct cudaResourceDesc* resource,
                                                const struct cudaTextureDesc* sampler,
                                                const struct cudaResourceViewDesc* view);
__SMELT_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
__SMELT_API cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc* resource,
                                                         cudaTextureObject_t object);
__SMELT_API cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc* sampler,
                                                        cudaTextureObject_t object);
__SMELT_API cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc* view,
                                                             cudaTextureObject_t object);
__SMELT_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object,
                                                const struct cudaResourceDesc* resource);
__SMELT_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
__SMELT_API cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc* resource,
                                                         cudaSurfaceObject_t object);
__SMELT_API cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(
    size_t* texels, const struct cudaChannelFormatDesc* format, int device);

// Texture and surface references, which CUDA 12 retired

__SMELT_API cudaError_t cudaBindTexture(size_t* offset, const struct textureReference* reference,
                                        const void* texels,
                                        const struct cudaChannelFormatDesc* format,
                                        size_t bytes __SMELT_DEFAULT(UINT_MAX));
__SMELT_API cudaError_t cudaBindTexture2D(size_t* offset, const struct textureReference* reference,
                                          const void* texels,
                                          const struct cudaChannelFormatDesc* format, size_t width,
                                          size_t height, size_t pitch);
__SMELT_API cudaError_t cudaBindTextureToArray(const struct textureReference* reference,
                                               cudaArray_const_t array,
                                               const struct cudaChannelFormatDesc* format);
__SMELT_API cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference* reference,
                                                        cudaMipmappedArray_const_t mipmap,
                                                        const struct cudaChannelFormatDesc* format);
__SMELT_API cudaError_t cudaUnbindTexture(const struct textureReference* reference);
__SMELT_API cudaError_t cudaGetTextureAlignmentOffset(size_t* offset,
                                                      const struct textureReference* reference);
__SMELT_API cudaError_t cudaGetTextureReference(const struct textureReference** reference,
                                                const void* symbol);
__SMELT_API cudaError_t cudaBindSurfaceToArray(const struct surfaceReference* reference,
                                               cudaArray_const_t array,
                                               const struct cudaChannelFormatDesc* format);

#ifdef __cplusplus
}

#include "../texture_templates.h"
#endif
