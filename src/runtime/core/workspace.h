#pragma once

#include <mutex>

#include "runtime/core/heap.h"
#include "runtime/core/queue.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime {

/// The memory behind LaunchHeader::workspace: locks, then slots that stand in for shared memory.
/// Dispatches never overlap, so all of them use the same.
class Workspace {
 public:
  static constexpr uint64_t locksBytes = image::workspaceLocks * sizeof(uint32_t);
  static constexpr uint32_t maxSlotsBytes = 64 * mebibyte;

  struct Loan {
    Block block;                      ///< Null if the kernel needs none.
    uint64_t maxBlocks = UINT64_MAX;  ///< How many blocks a dispatch may have.
  };

  Workspace(Heap& heap, Queue& queue) : heap_(heap), queue_(queue) {}

  /// For a launch of `blocks` blocks, whose commands must keep the loan's memory.
  Loan lend(const PipelineRecipe& recipe, uint64_t blocks);

 private:
  void grow(uint64_t slotsBytes);

  Heap& heap_;
  Queue& queue_;
  std::mutex mutex_;
  Block block_;
  uint64_t slotsBytes_ = 0;
};

}  // namespace smelt::runtime
