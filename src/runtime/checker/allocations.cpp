#include "runtime/checker/allocations.h"

#include <cstdlib>

#include "image/check_abi.h"
#include "runtime/checker/faults.h"
#include "runtime/support/failure.h"
#include "runtime/support/platform.h"

namespace smelt::runtime::checker {
namespace {

uint64_t addressOf(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

std::string nameOf(const char* kind, uint64_t start) {
  return std::string("the ") + kind + " at " + hexadecimal(start);
}

const char* nameOf(AllocationKind kind) {
  if (kind == AllocationKind::Managed) return "managed memory";
  if (kind == AllocationKind::Pinned) return "pinned memory";
  return kind == AllocationKind::Registered ? "registered memory" : "device memory";
}

/// As the device library counts them.
uint64_t heapUnitsFor(uint64_t bytes) { return 1 + divideRoundingUp(bytes, image::heapUnitBytes); }

/// Roughly, with its margins.
uint64_t costOfHolding(uint64_t bytes) { return bytes + (4 * kibibyte); }

}  // namespace

void Allocations::add(uint64_t start, uint64_t bytes, AllocationKind kind) {
  const std::scoped_lock lock(mutex_);
  entries_[start] = {.bytes = bytes, .name = nameOf(nameOf(kind), start)};
}

void Allocations::remove(uint64_t start, const Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  if (allocation.kind == AllocationKind::Variables ||
      allocation.kind == AllocationKind::Registered) {
    entries_.erase(entries_.lower_bound(start), entries_.lower_bound(start + allocation.bytes));
  } else if (const auto found = entries_.find(start); found != entries_.end()) {
    found->second.memory = allocation.block;
    holdBack(start, found->second);
  }
}

void Allocations::addVariables(const void* pointer, const image::Image& image) {
  if (!image::isChecked(image)) return;
  const std::scoped_lock lock(mutex_);
  entries_.erase(addressOf(pointer));
  for (const image::Symbol& symbol : image.globals.symbols) {
    entries_[addressOf(pointer) + symbol.offset] = {
        .bytes = symbol.size, .name = "variable '" + demangle(symbol.name) + "'"};
  }
}

void Allocations::setFreed(Queue& queue, const void* pointer, bool isFreed) {
  std::unique_lock lock(mutex_);
  const auto found = entries_.find(addressOf(pointer));
  if (found == entries_.end()) return;
  const auto flag = found->second.isFreed;
  lock.unlock();
  queue.enqueueHostFunction([flag, isFreed] { *flag = isFreed; });
}

uint64_t Allocations::allocateOnHeap(image::HeapHeader& heap, uint64_t bytes) {
  constexpr uint64_t margin = 64;
  const std::scoped_lock lock(mutex_);
  if (bytes >= uint64_t{heap.units} * image::heapUnitBytes ||
      heap.taken + heapUnitsFor(bytes) > heap.units)
    return 0;
  const std::shared_ptr<void> memory(std::malloc(bytes + (2 * margin)), &std::free);
  if (!memory) return 0;
  heap.taken += heapUnitsFor(bytes);
  const uint64_t start = addressOf(memory.get()) + margin;
  entries_[start] = {.bytes = bytes,
                     .name = nameOf("block from device malloc", start),
                     .isOnHeap = true,
                     .memory = memory};
  return start;
}

bool Allocations::freeOnHeap(image::HeapHeader& heap, uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(address);
  if (found == entries_.end() || !found->second.isOnHeap || *found->second.isFreed) return false;
  heap.taken -= heapUnitsFor(found->second.bytes);
  holdBack(address, found->second);
  ++heapFrees_;
  return true;
}

void Allocations::holdBack(uint64_t start, Entry& entry) {
  static const uint64_t mostBytes = platform::physicalMemoryBytes() / 8;
  *entry.isFreed = true;
  heldBack_.push_back(start);
  heldBytes_ += costOfHolding(entry.bytes);
  while (heldBytes_ > mostBytes) {
    if (const auto oldest = entries_.extract(heldBack_.front()))
      heldBytes_ -= costOfHolding(oldest.mapped().bytes);
    heldBack_.pop_front();
  }
}

std::optional<Extent> Allocations::nearest(uint64_t address) const {
  std::optional<Extent> best;
  {
    const std::scoped_lock lock(mutex_);
    const auto consider = [&](uint64_t start, const Entry& entry) {
      const Extent extent{.start = start, .bytes = entry.bytes};
      if (!best || extent.distanceTo(address) < best->distanceTo(address))
        best = {start, entry.bytes, entry.name, *entry.isFreed};
    };
    const auto next = entries_.upper_bound(address);
    if (next != entries_.begin()) std::apply(consider, *std::prev(next));
    if (next != entries_.end()) std::apply(consider, *next);
  }
  if (best && best->holds(address, 1)) return best;
  // Memory that is imported or mapped comes from none of our heaps.
  const Location location = memory_.locate(reinterpret_cast<const void*>(address), Side::Device);
  if (!location.kind || location.kind == AllocationKind::Variables) return best;
  return Extent{address, location.bytesLeft, nameOf("mapped memory", address)};
}

}  // namespace smelt::runtime::checker
