#pragma once

#include <atomic>
#include <mutex>

#include "runtime/core/heap.h"
#include "runtime/core/unified_range.h"

namespace smelt::runtime {

/// A context's managed and pinned memory: the host's pages, wrapped as buffers, and the offsets
/// with which kernels translate the host's pointers to them.
class UnifiedMemory {
 public:
  UnifiedMemory(Device& device, const DeviceInfo& info);

  bool isSupported() const { return info_.wrapAlignment != 0; }
  /// Fails loudly unless that is so.
  Block allocate(uint64_t bytes);
  /// For pages that outlive the context. Fails loudly if the device cannot reach them.
  Block adopt(const HostPages& pages);
  /// Has kernels add `offset` to pointers into `pages`. Fails loudly if they would not.
  void setOffset(std::span<const std::byte> pages, uint64_t offset);

  /// Grows when an offset changes, and is 0 while kernels need none.
  uint64_t version() const { return version_; }
  void copyOffsetsTo(image::MemoryMap& map) const;
  /// What a kernel does with those offsets. Any other address stays as it is.
  uint64_t translate(uint64_t address) const;

 private:
  std::unique_ptr<Buffer> wrap(const HostPages& pages);

  Device& device_;
  const DeviceInfo& info_;
  mutable std::mutex mutex_;
  std::vector<uint64_t> offsets_;
  std::atomic<uint64_t> version_ = 0;
  Heap heap_;
};

}  // namespace smelt::runtime
