#include "runtime/core/textures/arrays.h"

#include <bit>

#include "runtime/core/context.h"
#include "runtime/core/textures/limits.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

/// A surface may be read in units of up to this size, whatever its texels.
constexpr uint64_t rowAlignment = 16;

bool fits(cudaExtent extent, size_t width, size_t height, size_t depth) {
  return extent.width <= width && extent.height <= height && extent.depth <= depth;
}

bool fits(cudaExtent extent, const int (&limit)[3]) {
  return fits(extent, limit[0], limit[1], limit[2]);
}

bool isValidCube(cudaExtent extent, bool isLayered) {
  const int (&limit)[2] = textureLimits().maxTextureCubemapLayered;
  const size_t cubes = isLayered ? limit[1] : 1;
  return extent.width == extent.height && extent.depth > 0 &&
         extent.depth % image::cubeFaces == 0 &&
         fits(extent, limit[0], limit[0], cubes * image::cubeFaces);
}

bool isValidShape(cudaExtent extent, unsigned flags) {
  const cudaDeviceProp& limits = textureLimits();
  if (extent.width == 0) return false;
  if (flags & cudaArrayTextureGather) {
    return extent.height > 0 && (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0 &&
           fits(extent, limits.maxTexture2DGather[0], limits.maxTexture2DGather[1], 0);
  }
  if (flags & cudaArrayCubemap) return isValidCube(extent, flags & cudaArrayLayered);
  if (flags & cudaArrayLayered) return extent.depth > 0 && fits(extent, limits.maxTexture2DLayered);
  if (extent.depth == 0) return fits(extent, limits.maxTexture2D[0], limits.maxTexture2D[1], 0);
  return extent.height > 0 &&
         (fits(extent, limits.maxTexture3D) || fits(extent, limits.maxTexture3DAlt));
}

void checkShape(cudaExtent extent, unsigned flags) {
  constexpr unsigned known = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                             cudaArrayTextureGather | cudaArrayColorAttachment;
  if (flags & (cudaArraySparse | cudaArrayDeferredMapping))
    failLoudly(cudaErrorNotSupported, "arrays cannot be sparse, or be mapped later");
  require((flags & ~known) == 0 && isValidShape(extent, flags));
}

Array nextLevel(Array array) {
  const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
  halve(array.extent.width);
  halve(array.extent.height);
  if (!array.isStack()) halve(array.extent.depth);
  return array;
}

/// Returns the bytes of a texel, or 0 if this side of the copy is no array.
uint32_t replaceArray(Context& context, cudaArray_t& handle, cudaPos& origin,
                      cudaPitchedPtr& memory, cudaExtent extent) {
  if (handle == nullptr) return 0;
  require(memory.ptr == nullptr);
  const Array array = context.part<Arrays>().find(handle);
  require(fits(extent, array.extent.width, array.rows(), array.slices()) &&
          fits({origin.x, origin.y, origin.z}, array.extent.width - extent.width,
               array.rows() - extent.height, array.slices() - extent.depth));
  handle = nullptr;
  origin.x *= array.format.bytes();
  memory = {array.texels, array.pitch(), array.rowBytes(), array.rows()};
  return array.format.bytes();
}

}  // namespace

uint64_t Array::pitch() const { return roundUp(rowBytes(), rowAlignment); }

cudaArray_t Arrays::create(const TexelFormat& format, cudaExtent extent, unsigned flags) {
  checkShape(extent, flags);
  return const_cast<cudaArray_t>(allocate({format, extent, flags}));
}

cudaMipmappedArray_t Arrays::createMipmapped(const TexelFormat& format, cudaExtent extent,
                                             unsigned flags, unsigned levels) {
  checkShape(extent, flags);
  Array level = {format, extent, flags, /*isLevel=*/true};
  const size_t longest =
      std::max({extent.width, extent.height, level.isStack() ? 0 : extent.depth});
  levels = std::clamp<unsigned>(levels, 1, std::bit_width(longest));
  auto handles = std::make_shared<std::vector<cudaArray_const_t>>();
  try {
    for (; handles->size() < levels; level = nextLevel(level)) handles->push_back(allocate(level));
  } catch (const Failure&) {
    release(*handles);
    throw;
  }
  return const_cast<cudaMipmappedArray_t>(mipmaps_.add(handles));
}

void Arrays::destroy(cudaArray_t handle) {
  require(!find(handle).isLevel);
  release({handle});
}

void Arrays::destroy(cudaMipmappedArray_t handle) {
  release(levelsOf(handle));
  mipmaps_.remove(handle);
}

cudaArray_t Arrays::viewLayer(const Array& stack, unsigned index) {
  auto layer = std::make_shared<Array>(stack);
  layer->extent.depth = 0;
  layer->flags &= ~(cudaArrayLayered | cudaArrayCubemap);
  layer->texels += index * stack.pitch() * stack.rows();
  return const_cast<cudaArray_t>(arrays_.add(layer));
}

cudaArray_const_t Arrays::allocate(Array array) {
  array.texels = static_cast<std::byte*>(
      context_.memory().allocateOnDevice(array.pitch() * array.rows() * array.slices()));
  return arrays_.add(std::make_shared<Array>(array));
}

void Arrays::release(const std::vector<cudaArray_const_t>& handles) {
  context_.finish();
  for (cudaArray_const_t handle : handles) {
    context_.memory().release(find(handle).texels, AllocationKind::Device);
    arrays_.remove(handle);
  }
}

bool allowsArray(cudaMemcpyKind kind, bool isTarget) {
  return kind == (isTarget ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost) ||
         kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
}

cudaMemcpy3DParms withoutArrays(Context& context, cudaMemcpy3DParms copy) {
  require(!copy.dstArray || allowsArray(copy.kind, /*isTarget=*/true));
  require(!copy.srcArray || allowsArray(copy.kind, /*isTarget=*/false));
  const uint32_t to = replaceArray(context, copy.dstArray, copy.dstPos, copy.dstPtr, copy.extent);
  const uint32_t from = replaceArray(context, copy.srcArray, copy.srcPos, copy.srcPtr, copy.extent);
  require(to == from || to == 0 || from == 0);
  copy.extent.width *= std::max({to, from, 1U});
  return copy;
}

}  // namespace smelt::runtime
