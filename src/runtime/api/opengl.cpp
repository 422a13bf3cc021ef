// Sharing OpenGL's buffers and images.
#include <algorithm>
#include <set>

#include "runtime/api/entry.h"
#include "runtime/core/opengl/resource.h"
#include "runtime/support/steady_time.h"

using namespace smelt::runtime;
using namespace smelt::runtime::opengl;

namespace {

struct Resources {
  explicit Resources(Context&) {}

  std::mutex mutex;
  HandleTable<cudaGraphicsResource_t, Resource> table;
  /// Those of the retired calls, by the buffer's name.
  std::map<unsigned, cudaGraphicsResource_t> buffers;

  std::set<std::shared_ptr<Resource>> stayingMapped;
  Ticket published = 0;
  uint64_t publishingTook = 0;
  uint64_t nextPublishingAt = 0;
};

Gl currentGl() {
  std::optional<Gl> gl = Gl::current();
  require(gl.has_value(), cudaErrorInvalidGraphicsContext);
  return *gl;
}

/// CUDA does not let OpenGL use a mapped object. But it works there, so some programs map one once
/// and draw from it for good. They get a copy after each call, unless the device is still busy and
/// copies would take over half of the time.
void publishWhatStaysMapped(Context& context) {
  auto& all = context.part<Resources>();
  const std::scoped_lock lock(all.mutex);
  std::erase_if(all.stayingMapped, [](const auto& resource) { return !resource->mayStayMapped(); });
  if (all.stayingMapped.empty()) {
    afterEachCall = nullptr;
    return;
  }
  const Ticket last = context.queue().last();
  const uint64_t start = steadyNanoseconds();
  const bool hasNews = last != all.published && context.queue().isComplete(last);
  if (!hasNews && start < all.nextPublishingAt) return;
  const std::optional<Gl> gl = Gl::current();
  if (!gl) return;
  for (const auto& resource : all.stayingMapped)
    resource->publish(*gl, *context.anyStream(nullptr));
  all.published = context.queue().last();
  const uint64_t end = steadyNanoseconds();
  // The shorter of the last two, so that one slow copy does not freeze the picture.
  all.nextPublishingAt = end + std::min(end - start, all.publishingTook);
  all.publishingTook = end - start;
}

cudaError_t withResources(const auto& body) {
  return enter([&] {
    const std::shared_ptr<Context> context = currentContext();
    auto& all = context->part<Resources>();
    const std::scoped_lock lock(all.mutex);
    body(*context, all);
  });
}

cudaError_t withResource(cudaGraphicsResource_t handle, const auto& body) {
  return withResources([&](Context&, Resources& all) { body(*all.table.find(handle)); });
}

cudaGraphicsResource_t add(Context& context, Resources& all, Object object, unsigned flags) {
  return all.table.add(std::make_shared<Resource>(context, currentGl(), object, flags));
}

void remove(Resources& all, cudaGraphicsResource_t handle) {
  all.table.find(handle)->unregister(Gl::current());
  all.table.remove(handle);
}

/// Changes none unless all are in the other state.
void setMapped(Context& context, Resources& all, std::span<const cudaGraphicsResource_t> handles,
               cudaStream_t streamHandle, bool maps) {
  const std::shared_ptr<Stream> stream = context.stream(streamHandle);
  std::set<std::shared_ptr<Resource>> resources;
  for (cudaGraphicsResource_t handle : handles) {
    const auto [resource, isNew] = resources.insert(all.table.find(handle));
    require(isNew, cudaErrorInvalidResourceHandle);
    require((*resource)->isMapped() != maps, maps ? cudaErrorAlreadyMapped : cudaErrorNotMapped);
  }
  const Gl gl = currentGl();
  for (const std::shared_ptr<Resource>& resource : resources) {
    maps ? resource->map(gl, *stream) : resource->unmap(gl, *stream);
    if (!resource->mayStayMapped()) continue;
    all.stayingMapped.insert(resource);
    afterEachCall = publishWhatStaysMapped;
  }
}

cudaError_t setMapped(int count, const cudaGraphicsResource_t* handles, cudaStream_t stream,
                      bool maps) {
  return withResources([&](Context& context, Resources& all) {
    require(count > 0 && handles);
    setMapped(context, all, {handles, static_cast<size_t>(count)}, stream, maps);
  });
}

cudaError_t withBuffer(unsigned buffer, const auto& body) {
  return withResources([&](Context& context, Resources& all) {
    require(all.buffers.contains(buffer));
    body(context, all, all.buffers[buffer]);
  });
}

}  // namespace

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned capacity,
                             cudaGLDeviceList list) {
  return withContext([&](Context&) {
    require(list >= cudaGLDeviceListAll && list <= cudaGLDeviceListNextFrame);
    currentGl();
    if (count) *count = 1;
    if (capacity > 0) output(devices) = 0;
  });
}

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, unsigned buffer,
                                         unsigned flags) {
  return withResources([&](Context& context, Resources& all) {
    require(resource != nullptr);
    *resource = add(context, all, {buffer}, flags);
  });
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, unsigned image,
                                        unsigned target, unsigned flags) {
  return withResources([&](Context& context, Resources& all) {
    const Object object{image, target};
    require(resource && !object.isBuffer());
    *resource = add(context, all, object, flags);
  });
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  if (isExiting()) return cudaSuccess;
  return withResources([&](Context&, Resources& all) { remove(all, resource); });
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
  return withResource(resource, [&](Resource& found) { found.setMapFlags(flags); });
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources,
                                     cudaStream_t stream) {
  return setMapped(count, resources, stream, /*maps=*/true);
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources,
                                       cudaStream_t stream) {
  return setMapped(count, resources, stream, /*maps=*/false);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, size_t* bytes,
                                                 cudaGraphicsResource_t resource) {
  return withResource(resource, [&](const Resource& found) {
    const std::span<std::byte> buffer = found.buffer();
    if (pointer) *pointer = buffer.data();
    if (bytes) *bytes = buffer.size();
  });
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array,
                                                  cudaGraphicsResource_t resource, unsigned index,
                                                  unsigned level) {
  return withResource(resource,
                      [&](Resource& found) { output(array) = found.array(index, level); });
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t* mipmap,
                                                        cudaGraphicsResource_t resource) {
  return withResource(resource, [&](const Resource& found) { output(mipmap) = found.mipmap(); });
}

cudaError_t cudaGLSetGLDevice(int device) { return cudaSetDevice(device); }

cudaError_t cudaGLRegisterBufferObject(unsigned buffer) {
  return withResources([&](Context& context, Resources& all) {
    if (!all.buffers.contains(buffer)) all.buffers.emplace(buffer, add(context, all, {buffer}, 0));
  });
}

cudaError_t cudaGLUnregisterBufferObject(unsigned buffer) {
  if (isExiting()) return cudaSuccess;
  return withBuffer(buffer, [&](Context&, Resources& all, cudaGraphicsResource_t handle) {
    remove(all, handle);
    all.buffers.erase(buffer);
  });
}

cudaError_t cudaGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags) {
  return withBuffer(buffer, [&](Context&, Resources& all, cudaGraphicsResource_t handle) {
    all.table.find(handle)->setMapFlags(flags);
  });
}

cudaError_t cudaGLMapBufferObject(void** pointer, unsigned buffer) {
  return cudaGLMapBufferObjectAsync(pointer, buffer, nullptr);
}

cudaError_t cudaGLMapBufferObjectAsync(void** pointer, unsigned buffer, cudaStream_t stream) {
  return withBuffer(buffer, [&](Context& context, Resources& all, cudaGraphicsResource_t handle) {
    require(pointer != nullptr);
    setMapped(context, all, {&handle, 1}, stream, /*maps=*/true);
    *pointer = all.table.find(handle)->buffer().data();
  });
}

cudaError_t cudaGLUnmapBufferObject(unsigned buffer) {
  return cudaGLUnmapBufferObjectAsync(buffer, nullptr);
}

cudaError_t cudaGLUnmapBufferObjectAsync(unsigned buffer, cudaStream_t stream) {
  return withBuffer(buffer, [&](Context& context, Resources& all, cudaGraphicsResource_t handle) {
    setMapped(context, all, {&handle, 1}, stream, /*maps=*/false);
  });
}
