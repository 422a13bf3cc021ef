#include "runtime/backend/metal/slabs.h"

#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::metal {
namespace {

/// Nil in a virtual machine.
Owned<id<MTLResidencySet>> newResidencySet(id<MTLDevice> device) {
  if (![device respondsToSelector:@selector(newResidencySetWithDescriptor:error:)]) return {};
  const Owned descriptor([MTLResidencySetDescriptor new]);
  [descriptor.get() setLabel:@"Smelt"];
  NSError* error = nil;
  return Owned([device newResidencySetWithDescriptor:descriptor.get() error:&error]);
}

}  // namespace

struct Slabs::Slab final : Buffer {
  Slab(Slabs& slabs, SharedBuffer buffer) : owner(slabs), handle(std::move(buffer)) {
    address = [handle->get() gpuAddress];
    host = static_cast<std::byte*>([handle->get() contents]);
  }

  ~Slab() override { owner.release(*this); }
  void* native() const override { return handle->get(); }

  Slabs& owner;
  const SharedBuffer handle;
};

Slabs::Slabs(id<MTLDevice> device, id<MTLCommandQueue> queue, const DeviceInfo& info)
    : device_(device), queue_(queue), info_(info), residencySet_(newResidencySet(device)) {
  if (residencySet_) [queue_ addResidencySet:residencySet_.get()];
}

Slabs::~Slabs() {
  const Pool pool;
  if (residencySet_) [queue_ removeResidencySet:residencySet_.get()];
}

std::unique_ptr<Buffer> Slabs::allocate(uint64_t bytes) {
  bytes = roundUp(bytes, pageBytes);
  const std::scoped_lock lock(mutex_);
  if (!hasRoomFor(bytes)) return nullptr;
  return add(Owned([device_ newBufferWithLength:bytes options:bufferOptions]), bytes, nullptr);
}

std::unique_ptr<Buffer> Slabs::wrap(std::span<std::byte> pages, std::shared_ptr<void> owner) {
  const std::scoped_lock lock(mutex_);
  if (!hasRoomFor(pages.size())) return nullptr;
  Owned buffer([device_ newBufferWithBytesNoCopy:pages.data()
                                          length:pages.size()
                                         options:bufferOptions
                                     deallocator:nullptr]);
  return add(std::move(buffer), pages.size(), std::move(owner));
}

bool Slabs::hasRoomFor(uint64_t bytes) const {
  if (bytes > availableBytes()) return false;
  if (const uint64_t most = [device_ maxBufferLength]; bytes > most) {
    // The program has seen that there is enough free memory, so it deserves the reason.
    warn(info_.name + " cannot hold " + std::to_string(most) + " bytes or more in one allocation");
    return false;
  }
  return true;
}

std::unique_ptr<Buffer> Slabs::add(Owned<id<MTLBuffer>> buffer, uint64_t bytes,
                                   std::shared_ptr<void> owner) {
  if (!buffer) return nullptr;
  [buffer.get() setLabel:@"Smelt slab"];
  if (residencySet_) {
    [residencySet_.get() addAllocation:buffer.get()];
    [residencySet_.get() commit];
    [residencySet_.get() requestResidency];
  }
  usedBytes_ += bytes;
  buffers_.emplace_back(new Owned<id<MTLBuffer>>(std::move(buffer)),
                        [this, bytes, owner = std::move(owner)](auto* unused) {
                          delete unused;
                          usedBytes_ -= bytes;
                        });
  roster_ = nullptr;
  return std::make_unique<Slab>(*this, buffers_.back());
}

std::shared_ptr<const Roster> Slabs::roster() {
  const std::scoped_lock lock(mutex_);
  if (!roster_ && !buffers_.empty()) {
    Roster roster{.buffers = buffers_};
    for (const SharedBuffer& buffer : buffers_) roster.resources.push_back(buffer->get());
    roster_ = std::make_shared<Roster>(std::move(roster));
  }
  return roster_;
}

void Slabs::release(const Slab& slab) {
  const Pool pool;
  const std::scoped_lock lock(mutex_);
  if (residencySet_) {
    [residencySet_.get() removeAllocation:slab.handle->get()];
    [residencySet_.get() commit];
  }
  std::erase(buffers_, slab.handle);
  roster_ = nullptr;
}

id<MTLBuffer> handleOf(const Buffer& buffer) {
  return static_cast<const Slabs::Slab&>(buffer).handle->get();
}

}  // namespace smelt::runtime::metal
