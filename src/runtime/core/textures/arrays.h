// CUDA's arrays, which are plain rows of texels in device memory.
#pragma once

#include <vector>

#include "runtime/core/streams.h"
#include "runtime/core/textures/format.h"

namespace smelt::runtime {

class Context;

struct Array {
  TexelFormat format;
  cudaExtent extent;  ///< In texels, as the program gave it: an unused axis has 0.
  unsigned flags = 0;
  bool isLevel = false;  ///< It belongs to a mipmapped array.
  std::byte* texels = nullptr;

  uint64_t rowBytes() const { return extent.width * format.bytes(); }
  uint64_t rows() const { return std::max<uint64_t>(extent.height, 1); }
  uint64_t slices() const { return std::max<uint64_t>(extent.depth, 1); }
  /// Whether the slices are layers or faces, which no level halves and no filter blends.
  bool isStack() const { return (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0; }
  uint64_t pitch() const;
};

/// A context's arrays.
class Arrays {
 public:
  explicit Arrays(Context& context) : context_(context) {}

  cudaArray_t create(const TexelFormat& format, cudaExtent extent, unsigned flags);
  cudaMipmappedArray_t createMipmapped(const TexelFormat& format, cudaExtent extent, unsigned flags,
                                       unsigned levels);
  void destroy(cudaArray_t handle);
  void destroy(cudaMipmappedArray_t handle);
  /// A flat array that is one layer or face of `stack`, which must outlive it.
  cudaArray_t viewLayer(const Array& stack, unsigned index);
  void destroyView(cudaArray_t handle) { arrays_.remove(handle); }

  // These throw if there is no such array.
  Array find(cudaArray_const_t handle) const { return *arrays_.find(handle); }
  std::vector<cudaArray_const_t> levelsOf(cudaMipmappedArray_const_t handle) const {
    return *mipmaps_.find(handle);
  }

 private:
  cudaArray_const_t allocate(Array array);
  void release(const std::vector<cudaArray_const_t>& handles);

  Context& context_;
  HandleTable<cudaArray_const_t, Array> arrays_;
  HandleTable<cudaMipmappedArray_const_t, std::vector<cudaArray_const_t>> mipmaps_;
};

/// Whether a copy of that kind may have an array on that side.
bool allowsArray(cudaMemcpyKind kind, bool isTarget);

/// The same copy, with each array as the pitched memory that holds it, and widths in bytes.
cudaMemcpy3DParms withoutArrays(Context& context, cudaMemcpy3DParms copy);

}  // namespace smelt::runtime
