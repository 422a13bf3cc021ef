#pragma once

#include "runtime/core/textures/objects.h"

namespace smelt::runtime {

/// A context's bound texture and surface references. On the device, each is a variable that holds
/// an object.
class TextureReferences {
 public:
  explicit TextureReferences(Context& context) : context_(context) {}

  // These throw if the program has no such reference.
  void bind(const textureReference* reference, const cudaResourceDesc& resource);
  void bind(const surfaceReference* reference, const cudaResourceDesc& resource);
  void unbind(const textureReference* reference);
  bool isBound(const textureReference* reference);

  /// Before a launch: a program may change a reference's fields while it is bound.
  void refresh();

 private:
  struct Binding {
    TextureObjects::Object object;
    uint64_t address = 0;
  };

  void replace(const void* reference, const TextureObjects::Object& object);
  void store(const void* reference, const Binding& binding);

  Context& context_;
  std::mutex mutex_;
  std::map<const void*, Binding> bindings_;
};

/// Whether the program has announced a variable at that address, and not yet unloaded it.
bool isReference(const void* reference);

}  // namespace smelt::runtime
