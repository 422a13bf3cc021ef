#include "runtime/core/textures/references.h"

#include <bit>
#include <utility>

#include "runtime/core/context.h"

namespace smelt::runtime {
namespace {

using Kind = TextureObjects::Kind;

cudaTextureDesc samplerOf(const textureReference& reference) {
  const auto [x, y, z] = reference.addressMode;
  return {.addressMode = {x, y, z},
          .filterMode = reference.filterMode,
          .readMode = reference.__readMode,
          .sRGB = reference.sRGB,
          .normalizedCoords = reference.normalized,
          .maxAnisotropy = reference.maxAnisotropy,
          .mipmapFilterMode = reference.mipmapFilterMode,
          .mipmapLevelBias = reference.mipmapLevelBias,
          .minMipmapLevelClamp = reference.minMipmapLevelClamp,
          .maxMipmapLevelClamp = reference.maxMipmapLevelClamp};
}

auto bytesOf(const cudaTextureDesc& sampler) {
  return std::bit_cast<std::array<std::byte, sizeof sampler>>(sampler);
}

/// Clang leaves out a static reference that no kernel uses.
bool isOnDevice(const void* reference) {
  const auto entry = Registry::instance().find(Registry::Kind::Variable, reference);
  return entry && std::ranges::count(entry->module->image()->globals.symbols, entry->name,
                                     &image::Symbol::name) != 0;
}

}  // namespace

bool isReference(const void* reference) {
  return Registry::instance().find(Registry::Kind::Variable, reference).has_value();
}

void TextureReferences::bind(const textureReference* reference, const cudaResourceDesc& resource) {
  require(isReference(reference), cudaErrorInvalidTexture);
  const std::scoped_lock lock(mutex_);
  replace(reference, {Kind::Texture, resource, samplerOf(*reference)});
}

void TextureReferences::bind(const surfaceReference* reference, const cudaResourceDesc& resource) {
  require(isReference(reference), cudaErrorInvalidSurface);
  const std::scoped_lock lock(mutex_);
  replace(reference, {Kind::Surface, resource});
}

void TextureReferences::unbind(const textureReference* reference) {
  require(isReference(reference), cudaErrorInvalidTexture);
  const std::scoped_lock lock(mutex_);
  store(reference, {});
  bindings_.erase(reference);
}

bool TextureReferences::isBound(const textureReference* reference) {
  require(isReference(reference), cudaErrorInvalidTexture);
  const std::scoped_lock lock(mutex_);
  return bindings_.contains(reference);
}

void TextureReferences::refresh() {
  const std::scoped_lock lock(mutex_);
  for (auto& [reference, binding] : bindings_) {
    if (binding.object.kind != Kind::Texture || !isReference(reference)) continue;
    const cudaTextureDesc sampler = samplerOf(*static_cast<const textureReference*>(reference));
    if (bytesOf(sampler) == bytesOf(binding.object.sampler)) continue;
    binding.object.sampler = sampler;
    try {
      replace(reference, binding.object);
    } catch (const Failure&) {
      // Its memory may have been freed, and this kernel need not use it.
      warn("a texture reference reads as zeros: its fields do not suit what it is bound to");
      store(reference, {binding.object, 0});
    }
  }
}

void TextureReferences::replace(const void* reference, const TextureObjects::Object& object) {
  store(reference, {object, context_.part<TextureObjects>().create(object)});
}

void TextureReferences::store(const void* reference, const Binding& binding) {
  if (isOnDevice(reference)) {
    writeInOrder(context_, context_.modules().variable(reference).devicePointer, &binding.address,
                 sizeof binding.address);
  }
  const Binding last = std::exchange(bindings_[reference], binding);
  context_.part<TextureObjects>().destroy(last.object.kind, last.address);
}

}  // namespace smelt::runtime
