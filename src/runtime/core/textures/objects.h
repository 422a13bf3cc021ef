#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "runtime/core/textures/descriptor.h"

namespace smelt::runtime {

/// A context's texture and surface objects. Each is the device address of its descriptor.
class TextureObjects {
 public:
  enum class Kind : uint8_t { Texture, Surface };

  /// What the program gave.
  struct Object {
    Kind kind = Kind::Texture;
    cudaResourceDesc resource{};
    cudaTextureDesc sampler{};
  };

  explicit TextureObjects(Context& context) : context_(context) {}

  uint64_t create(const Object& object);
  /// Throws if there is no such object of that kind.
  Object find(Kind kind, uint64_t address);
  /// Kernels that have been launched may still use it. As in CUDA, it need not exist.
  void destroy(Kind kind, uint64_t address);

 private:
  bool contains(Kind kind, uint64_t address) const;

  Context& context_;
  std::mutex mutex_;
  std::map<uint64_t, Object> objects_;
  std::vector<uint64_t> spare_;
};

/// Writes device memory after all work that has been queued, and before any that follows.
void writeInOrder(Context& context, const void* to, const void* from, size_t bytes);

}  // namespace smelt::runtime
