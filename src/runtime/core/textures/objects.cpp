#include "runtime/core/textures/objects.h"

#include "runtime/core/transfer.h"

namespace smelt::runtime {

uint64_t TextureObjects::create(const Object& object) {
  const image::TextureDescriptor descriptor =
      object.kind == Kind::Surface ? describeSurface(context_, object.resource)
                                   : describeTexture(context_, object.resource, object.sampler);
  const std::scoped_lock lock(mutex_);
  if (spare_.empty()) {
    spare_.push_back(reinterpret_cast<uint64_t>(
        context_.memory().allocateOnDevice(sizeof descriptor, AllocationKind::Variables)));
  }
  const uint64_t address = spare_.back();
  writeInOrder(context_, reinterpret_cast<void*>(address), &descriptor, sizeof descriptor);
  spare_.pop_back();
  objects_[address] = object;
  return address;
}

TextureObjects::Object TextureObjects::find(Kind kind, uint64_t address) {
  const std::scoped_lock lock(mutex_);
  require(contains(kind, address));
  return objects_.at(address);
}

void TextureObjects::destroy(Kind kind, uint64_t address) {
  const std::scoped_lock lock(mutex_);
  if (!contains(kind, address)) return;
  objects_.erase(address);
  spare_.push_back(address);
}

bool TextureObjects::contains(Kind kind, uint64_t address) const {
  const auto entry = objects_.find(address);
  return entry != objects_.end() && entry->second.kind == kind;
}

void writeInOrder(Context& context, const void* to, const void* from, size_t bytes) {
  // There is one queue, whichever stream the work is in.
  Stream stream(cudaStreamNonBlocking, nullptr);
  Transfer(context, stream, Blocking::No).copy({to}, {from}, {bytes}, cudaMemcpyHostToDevice);
}

}  // namespace smelt::runtime
