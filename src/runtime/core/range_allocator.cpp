#include "runtime/core/range_allocator.h"

namespace smelt::runtime {

RangeAllocator::RangeAllocator(uint64_t start, uint64_t size)
    : sizeByStart_{{start, size}}, bySize_{{size, start}} {}

std::optional<uint64_t> RangeAllocator::take(uint64_t size) {
  const auto fit = bySize_.lower_bound({size, 0});
  if (fit == bySize_.end()) return std::nullopt;
  const auto [gapSize, start] = *fit;
  removeGap(sizeByStart_.find(start));
  if (gapSize > size) addGap(start + size, gapSize - size);
  taken_ += size;
  return start;
}

void RangeAllocator::give(uint64_t start, uint64_t size) {
  taken_ -= size;
  if (const auto after = sizeByStart_.find(start + size); after != sizeByStart_.end()) {
    size += after->second;
    removeGap(after);
  }
  if (auto before = sizeByStart_.lower_bound(start); before != sizeByStart_.begin()) {
    --before;
    if (before->first + before->second == start) {
      start = before->first;
      size += before->second;
      removeGap(before);
    }
  }
  addGap(start, size);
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
