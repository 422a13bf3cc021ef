#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace smelt::runtime {

/// Hands out parts of a range of offsets: best fit, with freed neighbours merged.
class RangeAllocator {
 public:
  RangeAllocator(uint64_t start, uint64_t size);

  std::optional<uint64_t> take(uint64_t size);
  void give(uint64_t start, uint64_t size);
  bool isUnused() const { return taken_ == 0; }

 private:
  using Gaps = std::map<uint64_t, uint64_t>;

  void addGap(uint64_t start, uint64_t size);
  void removeGap(Gaps::iterator gap);

  Gaps sizeByStart_;
  std::set<std::pair<uint64_t, uint64_t>> bySize_;
  uint64_t taken_ = 0;
};

}  // namespace smelt::runtime
