#pragma once

#include "runtime/core/context.h"
#include "runtime/core/opengl/objects.h"

namespace smelt::runtime::opengl {

/// An OpenGL object's twin in device memory. Mapping copies the object to it, and unmapping copies
/// it back. It is not thread-safe.
class Resource {
 public:
  /// `flags` are cudaGraphicsRegisterFlags.
  Resource(Context& context, const Gl& gl, Object object, unsigned flags);
  /// Frees the twin, unless it is mapped. `gl` is the current context, if there is one.
  void unregister(const std::optional<Gl>& gl);

  bool isMapped() const { return isMapped_; }
  /// Whether the device may write it, and the program has yet to show that it ever unmaps it.
  bool mayStayMapped() const;
  void setMapFlags(unsigned flags);
  void map(const Gl& gl, Stream& stream);
  void unmap(const Gl& gl, Stream& stream);
  /// Copies the twin back. False, if the object is out of this context's reach or has changed.
  bool publish(const Gl& gl, Stream& stream);

  // These throw unless it is mapped, and of that kind.
  std::span<std::byte> buffer() const;
  cudaMipmappedArray_t mipmap() const;
  /// `index` is that of a layer or a face.
  cudaArray_t array(unsigned index, unsigned level);

 private:
  void allocate(const Storage& storage);
  void release();
  void copyLevels(const Gl& gl, Stream& stream, Direction direction);

  Context& context_;
  const Object object_;
  const unsigned arrayFlags_;
  Mark mark_;
  unsigned mapFlags_ = cudaGraphicsMapFlagsNone;
  bool isMapped_ = false;
  bool wasUnmapped_ = false;

  Storage storage_;
  bool isFilled_ = false;
  std::byte* buffer_ = nullptr;
  cudaMipmappedArray_t mipmap_ = nullptr;
  std::map<std::pair<unsigned, unsigned>, cudaArray_t> layers_;
  std::vector<std::byte> staging_;
};

}  // namespace smelt::runtime::opengl
