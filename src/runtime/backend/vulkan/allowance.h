// Limits on memory that drivers do not enforce themselves.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>

namespace smelt::runtime::vulkan {

/// For buffers of all kinds together.
struct Allowance {
  uint64_t bytes = std::numeric_limits<uint64_t>::max();
  uint32_t buffers = 0;
};

/// What is left of an allowance. Thread-safe.
class Ledger {
 public:
  explicit Ledger(Allowance allowance) : left_(allowance) {}

  /// Holds its part of the allowance for as long as it lives, which must not be beyond the ledger.
  using Share = std::shared_ptr<void>;

  /// One buffer's share; null if there is no room for it.
  Share take(uint64_t bytes) {
    std::unique_lock lock(mutex_);
    if (left_.buffers == 0 || bytes > left_.bytes) return nullptr;
    left_ = {left_.bytes - bytes, left_.buffers - 1};
    lock.unlock();  // A share that cannot be allocated is given back at once.
    return {this, [bytes](Ledger* ledger) { ledger->giveBack(bytes); }};
  }

  uint64_t bytesLeft() const {
    const std::scoped_lock lock(mutex_);
    return left_.bytes;
  }

 private:
  void giveBack(uint64_t bytes) {
    const std::scoped_lock lock(mutex_);
    left_ = {left_.bytes + bytes, left_.buffers + 1};
  }

  mutable std::mutex mutex_;
  Allowance left_;
};

}  // namespace smelt::runtime::vulkan
