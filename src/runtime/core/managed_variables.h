#pragma once

#include <mutex>
#include <vector>

#include "runtime/core/unified_range.h"

namespace smelt::runtime {

/// The storage of the program's __managed__ variables. The host may use them before there is a
/// device, so they belong to the process, and every context adopts them.
class ManagedVariables {
 public:
  struct Variable {
    HostPages pages;
    std::span<std::byte> bytes;
  };

  static ManagedVariables& instance();

  /// Throws cudaErrorMemoryAllocation.
  void* add(std::span<const std::byte> initial, uint64_t alignment);
  /// All but the first `skipped`, in the order in which they were added.
  std::vector<Variable> since(size_t skipped) const;

 private:
  mutable std::mutex mutex_;
  std::vector<Variable> variables_;
  HostPages pages_;
  uint64_t usedBytes_ = 0;  ///< Of those pages.
};

}  // namespace smelt::runtime
