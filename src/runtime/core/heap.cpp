#include "runtime/core/heap.h"

#include <algorithm>

#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {
namespace {

/// Left free at each end of a slab. Many kernels read a little outside an array, and CUDA's large
/// pages let them.
constexpr uint64_t marginBytes = 64 * kibibyte;

constexpr uint64_t largestSharedSlab = 256 * mebibyte;

/// Empty slabs are kept up to this total, for programs that allocate and free in a loop.
constexpr uint64_t cachedBytes = 256 * mebibyte;

constexpr uint64_t largestRequest = uint64_t{1} << 48;

}  // namespace

Block blockIn(std::unique_ptr<Buffer> buffer, uint64_t offset) {
  const std::shared_ptr<Buffer> owned = std::move(buffer);
  return {new Region{owned.get(), offset}, [owned](const Region* region) { delete region; }};
}

Block Heap::allocate(uint64_t bytes) {
  require(bytes <= largestRequest, cudaErrorMemoryAllocation);
  bytes = roundUp(std::max<uint64_t>(bytes, 1), alignment);
  const std::scoped_lock lock(mutex_);
  for (auto slab = slabs_.begin(); slab != slabs_.end(); ++slab) {
    if (Block block = carve(slab, bytes)) return block;
  }
  // Slabs grow with the heap, since a driver may allow only a few thousand.
  const uint64_t usual = std::clamp(slabBytes_ / 4, firstSlabBytes_, largestSharedSlab);
  if (!addSlab(bytes > usual / 2 ? bytes : roundUp(usual, alignment))) {
    trim(0);
    require(addSlab(bytes), cudaErrorMemoryAllocation);
  }
  return carve(std::prev(slabs_.end()), bytes);
}

uint64_t Heap::usedBytes() const {
  const std::scoped_lock lock(mutex_);
  return usedBytes_;
}

uint64_t Heap::spareBytes() const {
  const std::scoped_lock lock(mutex_);
  return slabBytes_ - usedBytes_;
}

Block Heap::carve(SlabList::iterator slab, uint64_t bytes) {
  struct Piece {
    ~Piece() {
      if (heap != nullptr) heap->release(slab, region.offset, bytes);
    }
    SlabList::iterator slab;
    uint64_t bytes;
    Heap* heap = nullptr;
    Region region;
  };
  // First, since a failure after the range is taken would release it under our own lock.
  const auto piece = std::make_shared<Piece>();
  piece->slab = slab;
  piece->bytes = bytes;
  const std::optional<uint64_t> offset = slab->ranges.take(bytes);
  if (!offset) return nullptr;
  usedBytes_ += bytes;
  piece->region = {slab->buffer.get(), *offset};
  piece->heap = this;
  return {piece, &piece->region};
}

bool Heap::addSlab(uint64_t bytes) {
  std::unique_ptr<Buffer> buffer = source_(bytes + 2 * marginBytes);
  if (!buffer) return false;
  const uint64_t start = roundUp(buffer->address + marginBytes, alignment) - buffer->address;
  slabs_.push_back({std::move(buffer), RangeAllocator(start, bytes), bytes});
  slabBytes_ += bytes;
  return true;
}

void Heap::release(SlabList::iterator slab, uint64_t offset, uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  slab->ranges.give(offset, bytes);
  usedBytes_ -= bytes;
  if (slab->ranges.isUnused()) trim(cachedBytes);
}

void Heap::trim(uint64_t keptBytes) {
  slabs_.remove_if([&](const Slab& slab) {
    if (!slab.ranges.isUnused()) return false;
    const bool fits = slab.bytes <= keptBytes;
    (fits ? keptBytes : slabBytes_) -= slab.bytes;
    return !fits;
  });
}

}  // namespace smelt::runtime
