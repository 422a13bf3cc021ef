// Texture and surface references, which CUDA 12 retired.
#include "runtime/api/compiler_calls.h"
#include "runtime/api/entry.h"
#include "runtime/core/textures/arrays.h"
#include "runtime/core/textures/limits.h"
#include "runtime/core/textures/references.h"

using namespace smelt::runtime;

namespace {

/// A texture can start at any texel, so a fetch never needs an offset.
void bindMemory(Context& context, size_t* offset, const textureReference* reference,
                const cudaResourceDesc& resource) {
  context.textureReferences().bind(reference, resource);
  if (offset) *offset = 0;
}

/// A format, if one is given, must be the array's.
void checkFormat(Context& context, cudaArray_const_t array, const cudaChannelFormatDesc* format) {
  const auto [x, y, z, w, kind] = context.part<Arrays>().find(array).format.description();
  require(!format || std::tie(x, y, z, w, kind) ==
                         std::tie(format->x, format->y, format->z, format->w, format->f),
          cudaErrorInvalidChannelDescriptor);
}

cudaError_t bindArray(const auto* reference, cudaArray_const_t array,
                      const cudaChannelFormatDesc* format) {
  return withContext([&](Context& context) {
    checkFormat(context, array, format);
    context.textureReferences().bind(
        reference, {cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}});
  });
}

}  // namespace

// Clang's host code calls these two.
extern "C" __SMELT_API void __cudaRegisterTexture(void** module, const void* reference,
                                                  const char* name, const char*, int, int,
                                                  int isExtern) {
  __cudaRegisterVar(module, reference, name, name, isExtern, sizeof(cudaTextureObject_t), 0, 0);
}

extern "C" __SMELT_API void __cudaRegisterSurface(void** module, const void* reference,
                                                  const char* name, const char*, int,
                                                  int isExtern) {
  __cudaRegisterTexture(module, reference, name, name, 0, 0, isExtern);
}

cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* texels,
                            const cudaChannelFormatDesc* format, size_t bytes) {
  return withContext([&](Context& context) {
    require(format != nullptr);
    // The default size, like many that programs give, runs past the allocation.
    const uint64_t most =
        bytes == UINT_MAX ? maxLinearTexels * TexelFormat(*format).bytes() : bytes;
    bytes = std::min(most, context.memory().locate(texels, Side::Unknown).bytesLeft);
    bindMemory(context, offset, reference,
               {cudaResourceTypeLinear, {.linear = {const_cast<void*>(texels), *format, bytes}}});
  });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* texels,
                              const cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch) {
  return withContext([&](Context& context) {
    require(format != nullptr);
    bindMemory(context, offset, reference,
               {cudaResourceTypePitch2D,
                {.pitch2D = {const_cast<void*>(texels), *format, width, height, pitch}}});
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format) {
  return bindArray(reference, array, format);
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* format) {
  return bindArray(reference, array, format);
}

cudaError_t cudaBindTextureToMipmappedArray(const textureReference* reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const cudaChannelFormatDesc* format) {
  return withContext([&](Context& context) {
    checkFormat(context, context.part<Arrays>().levelsOf(mipmap).front(), format);
    context.textureReferences().bind(
        reference,
        {cudaResourceTypeMipmappedArray, {.mipmap = {const_cast<cudaMipmappedArray_t>(mipmap)}}});
  });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return releasing([&](Context& context) { context.textureReferences().unbind(reference); });
}

cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* reference) {
  return withContext([&](Context& context) {
    require(context.textureReferences().isBound(reference), cudaErrorInvalidTextureBinding);
    output(offset) = 0;
  });
}

cudaError_t cudaGetTextureReference(const textureReference** reference, const void* symbol) {
  return enter([&] {
    require(isReference(symbol), cudaErrorInvalidTexture);
    output(reference) = static_cast<const textureReference*>(symbol);
  });
}
