#include "runtime/core/managed_variables.h"

#include <algorithm>

#include "runtime/support/arithmetic.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {

ManagedVariables& ManagedVariables::instance() {
  static auto* variables = new ManagedVariables;  // Never destroyed: static destructors use them.
  return *variables;
}

void* ManagedVariables::add(std::span<const std::byte> initial, uint64_t alignment) {
  // Programs cast arrays to vectors, which works with nvcc's generous alignment.
  constexpr uint64_t leastAlignment = 256;
  const std::scoped_lock lock(mutex_);
  uint64_t start = roundUp(usedBytes_, std::max(alignment, leastAlignment));
  if (!pages_ || start + initial.size() > pages_->size()) {
    pages_ = mapUnifiedPages(initial.size() + mebibyte);
    if (!pages_) failLoudly(cudaErrorMemoryAllocation, "no room for the __managed__ variables");
    start = 0;
  }
  usedBytes_ = start + initial.size() + 1;  // A gap, in which the checker sees an overrun.
  variables_.push_back({pages_, pages_->subspan(start, initial.size())});
  std::ranges::copy(initial, pages_->data() + start);
  return pages_->data() + start;
}

std::vector<ManagedVariables::Variable> ManagedVariables::since(size_t skipped) const {
  const std::scoped_lock lock(mutex_);
  return {variables_.begin() + static_cast<ptrdiff_t>(skipped), variables_.end()};
}

}  // namespace smelt::runtime
