#include "runtime/core/range_allocator.h"

namespace smelt::runtime {
namespace {

/// Allocates nothing, and so cannot fail.
void changeGap(auto& sizeByStart, auto& bySize, auto gap, uint64_t start, uint64_t size) {
  auto sized = bySize.extract({gap->second, gap->first});
  auto placed = sizeByStart.extract(gap);
  sized.value() = {size, start};
  placed.key() = start;
  placed.mapped() = size;
  bySize.insert(std::move(sized));
  sizeByStart.insert(std::move(placed));
}

}  // namespace

RangeAllocator::RangeAllocator(uint64_t start, uint64_t size)
    : sizeByStart_{{start, size}}, bySize_{{size, start}} {}

std::optional<uint64_t> RangeAllocator::take(uint64_t size) {
  const auto fit = bySize_.lower_bound({size, 0});
  if (fit == bySize_.end()) return std::nullopt;
  const auto [gapSize, start] = *fit;
  const auto gap = sizeByStart_.find(start);
  gapSize > size ? changeGap(sizeByStart_, bySize_, gap, start + size, gapSize - size)
                 : removeGap(gap);
  taken_ += size;
  return start;
}

void RangeAllocator::give(uint64_t start, uint64_t size) {
  taken_ -= size;
  const auto after = sizeByStart_.lower_bound(start);
  const bool meetsAfter = after != sizeByStart_.end() && after->first == start + size;
  const auto before = after == sizeByStart_.begin() ? sizeByStart_.end() : std::prev(after);
  if (meetsAfter) size += after->second;
  if (before != sizeByStart_.end() && before->first + before->second == start) {
    if (meetsAfter) removeGap(after);
    changeGap(sizeByStart_, bySize_, before, before->first, before->second + size);
  } else if (meetsAfter) {
    changeGap(sizeByStart_, bySize_, after, start, size);
  } else {
    addGap(start, size);
  }
}

/// Destructors give ranges back, so a gap that the host has no memory to record is lost instead.
void RangeAllocator::addGap(uint64_t start, uint64_t size) {
  try {
    sizeByStart_.emplace(start, size);
    bySize_.emplace(size, start);
  } catch (const std::bad_alloc&) {
    sizeByStart_.erase(start);
  }
}

void RangeAllocator::removeGap(Gaps::iterator gap) {
  bySize_.erase({gap->second, gap->first});
  sizeByStart_.erase(gap);
}

}  // namespace smelt::runtime
