#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "runtime/backend/backend.h"
#include "runtime/core/range_allocator.h"

namespace smelt::runtime {

/// Memory that returns to its heap with the last reference.
using Block = std::shared_ptr<const Region>;

/// A block that has `buffer` to itself.
Block blockIn(std::unique_ptr<Buffer> buffer, uint64_t offset);

/// Divides large buffers of one kind, the slabs, into blocks. It must outlive them.
class Heap {
 public:
  /// Of every block's device address, as with cudaMalloc.
  static constexpr uint64_t alignment = 512;

  /// Makes a buffer of so many bytes; null if there is no room.
  using Source = std::function<std::unique_ptr<Buffer>(uint64_t)>;

  Heap(Source source, uint64_t firstSlabBytes)
      : source_(std::move(source)), firstSlabBytes_(firstSlabBytes) {}
  Heap(Device& device, MemoryKind kind, uint64_t firstSlabBytes)
      : Heap([&device, kind](uint64_t bytes) { return device.allocate(bytes, kind); },
             firstSlabBytes) {}

  /// Throws cudaErrorMemoryAllocation.
  Block allocate(uint64_t bytes);

  uint64_t usedBytes() const;
  /// What the slabs could still hold.
  uint64_t spareBytes() const;

 private:
  struct Slab {
    std::unique_ptr<Buffer> buffer;
    RangeAllocator ranges;
    uint64_t bytes;
  };
  using SlabList = std::list<Slab>;

  Block carve(SlabList::iterator slab, uint64_t bytes);
  bool addSlab(uint64_t bytes);
  void release(SlabList::iterator slab, uint64_t offset, uint64_t bytes);
  void trim(uint64_t keptBytes);

  const Source source_;
  const uint64_t firstSlabBytes_;
  mutable std::mutex mutex_;
  SlabList slabs_;
  uint64_t slabBytes_ = 0;
  uint64_t usedBytes_ = 0;
};

}  // namespace smelt::runtime
