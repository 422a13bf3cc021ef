#include "runtime/core/opengl/resource.h"

#include <utility>

#include "runtime/core/textures/arrays.h"
#include "runtime/core/transfer.h"

namespace smelt::runtime::opengl {
namespace {

/// These two have the same values as flags for registering.
constexpr unsigned accessFlags = cudaGraphicsMapFlagsReadOnly | cudaGraphicsMapFlagsWriteDiscard;

unsigned arrayFlagsOf(unsigned flags) {
  return (flags & cudaGraphicsRegisterFlagsSurfaceLoadStore ? cudaArraySurfaceLoadStore : 0) |
         (flags & cudaGraphicsRegisterFlagsTextureGather ? cudaArrayTextureGather : 0);
}

}  // namespace

Resource::Resource(Context& context, const Gl& gl, Object object, unsigned flags)
    : context_(context), object_(object), arrayFlags_(arrayFlagsOf(flags)) {
  constexpr unsigned imageFlags =
      cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather;
  mapFlags_ = object.isBuffer() ? flags : flags & ~imageFlags;
  require(mapFlags_ < accessFlags);
  const std::optional<Storage> storage = storageOf(gl, object);
  require(storage.has_value(), cudaErrorInvalidResourceHandle);
  allocate(*storage);
  mark_ = Mark(gl);
}

void Resource::unregister(const std::optional<Gl>& gl) {
  require(!isMapped_, cudaErrorAlreadyMapped);
  if (gl) mark_.remove(*gl);
  release();
}

bool Resource::mayStayMapped() const {
  return isMapped_ && !wasUnmapped_ && mapFlags_ != cudaGraphicsMapFlagsReadOnly;
}

void Resource::setMapFlags(unsigned flags) {
  require(!isMapped_, cudaErrorAlreadyMapped);
  mapFlags_ = flags;
}

void Resource::map(const Gl& gl, Stream& stream) {
  require(mark_.isIn(gl), cudaErrorInvalidGraphicsContext);
  const std::optional<Storage> storage = storageOf(gl, object_);
  require(storage.has_value(), cudaErrorMapBufferObjectFailed);
  if (*storage != storage_) {
    release();
    allocate(*storage);
  }
  // CUDA discards nothing in practice, and programs come to rely on what they put there at first.
  if (mapFlags_ != cudaGraphicsMapFlagsWriteDiscard || !isFilled_) {
    copyLevels(gl, stream, Direction::FromGl);
  }
  isFilled_ = isMapped_ = true;
}

void Resource::unmap(const Gl& gl, Stream& stream) {
  require(mark_.isIn(gl), cudaErrorInvalidGraphicsContext);
  isMapped_ = false;
  wasUnmapped_ = true;
  require(publish(gl, stream), cudaErrorUnmapBufferObjectFailed);
}

bool Resource::publish(const Gl& gl, Stream& stream) {
  if (!mark_.isIn(gl) || storageOf(gl, object_) != storage_) return false;
  if (mapFlags_ != cudaGraphicsMapFlagsReadOnly) copyLevels(gl, stream, Direction::ToGl);
  return true;
}

std::span<std::byte> Resource::buffer() const {
  require(isMapped_, cudaErrorNotMapped);
  require(object_.isBuffer(), cudaErrorNotMappedAsPointer);
  return {buffer_, storage_.levels[0].width};
}

cudaMipmappedArray_t Resource::mipmap() const {
  require(isMapped_, cudaErrorNotMapped);
  require(!object_.isBuffer(), cudaErrorNotMappedAsArray);
  return mipmap_;
}

cudaArray_t Resource::array(unsigned index, unsigned level) {
  Arrays& arrays = context_.part<Arrays>();
  const std::vector<cudaArray_const_t> levels = arrays.levelsOf(mipmap());
  require(level < levels.size());
  const Array whole = arrays.find(levels[level]);
  require(index < (whole.isStack() ? whole.slices() : 1));
  if (!whole.isStack()) return const_cast<cudaArray_t>(levels[level]);
  cudaArray_t& layer = layers_[{index, level}];
  if (!layer) layer = arrays.viewLayer(whole, index);
  return layer;
}

void Resource::allocate(const Storage& storage) {
  const auto [width, height, depth] = storage.levels[0];
  if (object_.isBuffer()) {
    // The kind that cudaFree refuses.
    buffer_ = static_cast<std::byte*>(
        context_.memory().allocateOnDevice(width, AllocationKind::Variables));
  } else {
    mipmap_ = context_.part<Arrays>().createMipmapped(
        TexelFormat(channelsOf(storage.internalFormat)), {width, height, depth},
        storage.arrayFlags | arrayFlags_, storage.levels.size());
  }
  storage_ = storage;
}

void Resource::release() {
  context_.finish();
  storage_ = {};
  isFilled_ = false;
  Arrays& arrays = context_.part<Arrays>();
  for (const auto& [place, layer] : std::exchange(layers_, {})) arrays.destroyView(layer);
  if (mipmap_) arrays.destroy(std::exchange(mipmap_, nullptr));
  context_.memory().release(std::exchange(buffer_, nullptr), AllocationKind::Variables);
}

void Resource::copyLevels(const Gl& gl, Stream& stream, Direction direction) {
  Transfer transfer(context_, stream, Blocking::No);
  const auto copyLevel = [&](int level, Place twin, Rows rows) {
    staging_.resize(std::max<size_t>(staging_.size(), rows.width * rows.count));
    const std::span<std::byte> bytes(staging_.data(), rows.width * rows.count);
    const Place host{bytes.data(), rows.width};
    if (direction == Direction::ToGl) transfer.copy(host, twin, rows, cudaMemcpyDeviceToHost);
    copy(gl, object_, storage_, level, direction, bytes);
    if (direction == Direction::FromGl) transfer.copy(twin, host, rows, cudaMemcpyHostToDevice);
  };
  if (object_.isBuffer()) return copyLevel(0, {buffer_}, {storage_.levels[0].width});
  Arrays& arrays = context_.part<Arrays>();
  int level = 0;
  for (cudaArray_const_t handle : arrays.levelsOf(mipmap_)) {
    const Array array = arrays.find(handle);
    copyLevel(level++, {array.texels, array.pitch()},
              {array.rowBytes(), array.rows() * array.slices()});
  }
}

}  // namespace smelt::runtime::opengl
