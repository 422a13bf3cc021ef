// Allocating arrays, and asking about them.
#include "runtime/core/textures/arrays.h"

#include "runtime/api/entry.h"

using namespace smelt::runtime;

namespace {

cudaError_t freeArray(auto handle) {
  return releasing([&](Context& context) {
    if (handle) context.part<Arrays>().destroy(handle);
  });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return withContext([&](Context& context) {
    output(array) = nullptr;
    require(format != nullptr);
    *array = context.part<Arrays>().create(TexelFormat(*format), extent, flags);
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap,
                                     const cudaChannelFormatDesc* format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return withContext([&](Context& context) {
    output(mipmap) = nullptr;
    require(format != nullptr);
    *mipmap = context.part<Arrays>().createMipmapped(TexelFormat(*format), extent, flags, levels);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return withContext([&](Context& context) {
    const std::vector<cudaArray_const_t> levels = context.part<Arrays>().levelsOf(mipmap);
    require(level < levels.size());
    output(array) = const_cast<cudaArray_t>(levels[level]);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) { return freeArray(array); }

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) { return freeArray(mipmap); }

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return withContext([&](Context& context) {
    output(format) = context.part<Arrays>().find(array).format.description();
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return withContext([&](Context& context) {
    const Array found = context.part<Arrays>().find(array);
    if (format) *format = found.format.description();
    if (extent) *extent = found.extent;
    if (flags) *flags = found.flags;
  });
}
