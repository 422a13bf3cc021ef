#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

#include "core/residency_set.h"

namespace standin {

/// Limits the command buffers that are not complete, and lends them its residency sets.
class Queue {
 public:
  static constexpr uint64_t defaultDepth = 64;

  explicit Queue(uint64_t depth);

  void addResidencySet(std::shared_ptr<ResidencySet> set);
  void removeResidencySet(const std::shared_ptr<ResidencySet>& set);
  ResidencySets residencySets() const;

  /// For a new command buffer. Blocks while the queue is full.
  void takeSlot();
  void commitSlot();
  void freeSlot(bool wasCommitted);

 private:
  mutable std::mutex mutex_;
  std::condition_variable slotFreed_;
  uint64_t depth_;
  uint64_t taken_ = 0;
  uint64_t committed_ = 0;
  ResidencySets sets_;
};

}  // namespace standin
