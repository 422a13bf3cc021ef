// Texture and surface objects.
#include "runtime/api/entry.h"
#include "runtime/core/heap.h"
#include "runtime/core/textures/format.h"
#include "runtime/core/textures/limits.h"
#include "runtime/core/textures/objects.h"

using namespace smelt::runtime;

namespace {

using Kind = TextureObjects::Kind;

/// CUDA's rule for objects. A reference may start anywhere.
void checkAlignment(const cudaResourceDesc& resource) {
  const void* start = nullptr;
  if (resource.resType == cudaResourceTypeLinear) start = resource.res.linear.devPtr;
  if (resource.resType == cudaResourceTypePitch2D) start = resource.res.pitch2D.devPtr;
  require(reinterpret_cast<uintptr_t>(start) % Heap::alignment == 0);
}

cudaError_t destroy(Kind kind, uint64_t object) {
  return releasing([&](Context& context) { context.part<TextureObjects>().destroy(kind, object); });
}

cudaError_t getResource(cudaResourceDesc* resource, Kind kind, uint64_t object) {
  return withContext([&](Context& context) {
    output(resource) = context.part<TextureObjects>().find(kind, object).resource;
  });
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampler,
                                    const cudaResourceViewDesc* view) {
  return withContext([&](Context& context) {
    require(object && resource && sampler);
    if (view) failLoudly(cudaErrorNotSupported, "a texture cannot have a resource view");
    checkAlignment(*resource);
    *object = context.part<TextureObjects>().create({Kind::Texture, *resource, *sampler});
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return destroy(Kind::Texture, object);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t object) {
  return getResource(resource, Kind::Texture, object);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* sampler, cudaTextureObject_t object) {
  return withContext([&](Context& context) {
    output(sampler) = context.part<TextureObjects>().find(Kind::Texture, object).sampler;
  });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc* view,
                                                 cudaTextureObject_t object) {
  return withContext([&](Context& context) {
    context.part<TextureObjects>().find(Kind::Texture, object);
    output(view) = {};
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return withContext([&](Context& context) {
    require(object && resource);
    *object = context.part<TextureObjects>().create({Kind::Surface, *resource});
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return destroy(Kind::Surface, object);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaSurfaceObject_t object) {
  return getResource(resource, Kind::Surface, object);
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* texels,
                                                 const cudaChannelFormatDesc* format, int device) {
  return enter([&] {
    requireDevice(device);
    require(format != nullptr);
    [[maybe_unused]] const TexelFormat checked(*format);
    output(texels) = maxLinearTexels;
  });
}
