#pragma once

#include <atomic>
#include <deque>

#include "runtime/core/memory.h"
#include "runtime/core/queue.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime::checker {

/// The bytes of one allocation, variable or array.
struct Extent {
  uint64_t start = 0;
  uint64_t bytes = 0;
  std::string name;
  bool isFreed = false;

  bool holds(uint64_t address, uint64_t length) const {
    return address - start <= bytes && length <= bytes - (address - start);
  }
  /// 0 within it, and 1 for the byte on each side.
  uint64_t distanceTo(uint64_t address) const {
    return address < start ? start - address : std::max(address - start + 1, bytes) - bytes;
  }
};

/// What kernels may access in a context. Freed memory is held back, so that its addresses are not
/// soon valid again. Any thread may use it.
class Allocations {
 public:
  explicit Allocations(const Memory& memory) : memory_(memory) {}

  static uint64_t marginFor(uint64_t bytes) {
    return roundUp(std::clamp(bytes, 2 * kibibyte, mebibyte), Heap::alignment);
  }
  /// Leaves that much unused on both sides of the block.
  static Block allocateApart(auto& heap, uint64_t bytes) {
    const uint64_t margin = marginFor(bytes);
    const Block whole = heap.allocate(bytes + 2 * margin);
    return {new Region(whole->advanced(margin)), [whole](const Region* region) { delete region; }};
  }

  void add(uint64_t start, uint64_t bytes, AllocationKind kind);
  void remove(uint64_t start, const Allocation& allocation);
  /// Of a checked module's allocation, leaves only the variables themselves.
  void addVariables(const void* pointer, const image::Image& image);
  /// For a pool's memory. It holds from this point of the queue on.
  void setFreed(Queue& queue, const void* pointer, bool isFreed);

  /// Device malloc, with the accounts of `heap`. Gives 0 if that is full.
  uint64_t allocateOnHeap(image::HeapHeader& heap, uint64_t bytes);
  /// False unless a live block of allocateOnHeap starts there.
  bool freeOnHeap(image::HeapHeader& heap, uint64_t address);
  /// Grows with each such free, which alone can come while a kernel that may use the block runs.
  uint64_t heapFrees() const { return heapFrees_.load(std::memory_order_relaxed); }

  /// The extent that holds `address`, or else the nearest.
  std::optional<Extent> nearest(uint64_t address) const;

 private:
  struct Entry {
    uint64_t bytes = 0;
    std::string name;
    bool isOnHeap = false;
    std::shared_ptr<const void> memory;
    /// Apart, since work in the queue may change it after the entry is gone.
    std::shared_ptr<std::atomic<bool>> isFreed = std::make_shared<std::atomic<bool>>(false);
  };

  void holdBack(uint64_t start, Entry& entry);

  const Memory& memory_;
  mutable std::mutex mutex_;
  std::map<uint64_t, Entry> entries_;
  std::deque<uint64_t> heldBack_;  ///< The oldest first.
  uint64_t heldBytes_ = 0;
  std::atomic<uint64_t> heapFrees_ = 0;
};

}  // namespace smelt::runtime::checker
