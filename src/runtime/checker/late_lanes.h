#pragma once

#include <optional>
#include <vector>

#include "image/check_abi.h"

namespace smelt::runtime::checker {

/// Finds the lanes that a warp operation should have waited for: those that its mask names, and
/// that make a like call with that mask once it has gone on without them.
class LateLanes {
 public:
  struct Call {
    const image::CheckSite* site = nullptr;
    uint32_t rank = 0;
    uint32_t mask = 0;
  };

  void beginBlock(uint32_t threads);
  /// `present` has the lanes that make the call together. Returns the call that this one is late
  /// for.
  std::optional<Call> arrive(const Call& call, uint32_t present);
  /// No call could have waited for the thread beyond this.
  void reachBarrier(uint32_t rank) { missed_[rank] = {}; }

 private:
  std::vector<Call> missed_;  ///< For each thread, the first call that went on without it.
};

}  // namespace smelt::runtime::checker
