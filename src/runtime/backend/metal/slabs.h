#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.h"
#include "runtime/backend/metal/objects.h"

namespace smelt::runtime::metal {

inline constexpr uint64_t pageBytes = uint64_t{16} * 1024;

/// Host and GPU share the memory. A fence orders our own work, but only tracking can order the
/// encoders of MPS. It does not concern a dispatch that reaches buffers through the residency set.
inline constexpr MTLResourceOptions bufferOptions =
    MTLResourceStorageModeShared | MTLResourceHazardTrackingModeTracked;

/// It counts towards the working set until the last reference goes.
using SharedBuffer = std::shared_ptr<const Owned<id<MTLBuffer>>>;

/// The buffers to name to an encoder. They must outlive its work, even if that never touches them.
struct Roster {
  std::vector<SharedBuffer> buffers;
  std::vector<id<MTLResource>> resources;
};

/// A device's buffers. Kernels reach them by address, so every one must be resident for every
/// dispatch: through a residency set, or where there are none, by naming it to each encoder.
class Slabs {
 public:
  Slabs(id<MTLDevice> device, id<MTLCommandQueue> queue, const DeviceInfo& info);
  ~Slabs();

  /// Null if the working set or one buffer would be too large.
  std::unique_ptr<Buffer> allocate(uint64_t bytes);
  /// As Device::wrap, and within the same limits.
  std::unique_ptr<Buffer> wrap(std::span<std::byte> pages, std::shared_ptr<void> owner);
  uint64_t availableBytes() const { return info_.memoryBytes - usedBytes_; }

  bool hasResidencySet() const { return static_cast<bool>(residencySet_); }
  /// The same until a buffer comes or goes; null if there are none.
  std::shared_ptr<const Roster> roster();

 private:
  struct Slab;
  friend id<MTLBuffer> handleOf(const Buffer& buffer);

  bool hasRoomFor(uint64_t bytes) const;
  std::unique_ptr<Buffer> add(Owned<id<MTLBuffer>> buffer, uint64_t bytes,
                              std::shared_ptr<void> owner);
  void release(const Slab& slab);

  id<MTLDevice> device_;
  id<MTLCommandQueue> queue_;
  const DeviceInfo& info_;
  Owned<id<MTLResidencySet>> residencySet_;
  std::mutex mutex_;
  std::atomic<uint64_t> usedBytes_ = 0;
  std::vector<SharedBuffer> buffers_;
  std::shared_ptr<const Roster> roster_;
};

id<MTLBuffer> handleOf(const Buffer& buffer);

}  // namespace smelt::runtime::metal
