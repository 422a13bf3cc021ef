#pragma once

#include <cuda_runtime_api.h>

#include <array>
#include <map>
#include <mutex>
#include <unordered_map>

#include "runtime/core/context.h"

namespace smelt::runtime {

/// Device memory that is freed without waiting. All work runs in the order in which it was issued,
/// so a freed block may be lent again at once; only its return to the heap must wait.
class Pool {
 public:
  /// A `maxBytes` of 0 is no limit.
  explicit Pool(Context& context, uint64_t maxBytes = 0) : context_(context), maxBytes_(maxBytes) {}

  /// Throws cudaErrorMemoryAllocation.
  void* allocate(uint64_t bytes);
  /// False if the pointer is not this pool's. Throws if it is already free.
  bool free(void* pointer);

  /// Returns blocks that the device is done with to the heap, while the pool holds more than this.
  void trimTo(uint64_t keptBytes);
  void trimToThreshold() { trimTo(threshold_); }
  bool isEmpty() const;

  void getAttribute(cudaMemPoolAttr attribute, void* value) const;
  void setAttribute(cudaMemPoolAttr attribute, const void* value);

 private:
  struct Gauge {
    uint64_t current = 0;
    uint64_t peak = 0;

    void add(uint64_t bytes) { peak = std::max(peak, current += bytes); }
  };
  struct Loan {
    uint64_t capacity = 0;
    uint64_t bytes = 0;  ///< 0 while the block is spare.
  };
  struct Spare {
    void* pointer;
    Ticket lastUse;
  };

  void* takeSpare(uint64_t capacity);
  uint64_t number(cudaMemPoolAttr attribute) const;

  Context& context_;
  const uint64_t maxBytes_;
  std::atomic<uint64_t> threshold_ = 0;
  mutable std::mutex mutex_;
  std::unordered_map<void*, Loan> blocks_;
  std::multimap<uint64_t, Spare> spares_;  ///< By capacity.
  Gauge used_;
  Gauge reserved_;
  std::map<cudaMemPoolAttr, int> reusePolicies_;  ///< Kept only to be read back.
};

}  // namespace smelt::runtime
