#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "image/check_abi.h"
#include "runtime/core/properties.h"

namespace smelt::runtime::checker {

/// Finds accesses to a block's shared memory that nothing orders. One host thread runs the block,
/// so every event has a time, and each kind of synchronisation gives a thread a time before which
/// it has seen what some others did.
class Races {
 public:
  struct Access {
    uint64_t time = 0;
    const image::CheckSite* site = nullptr;
    uint32_t rank = 0;
  };

  /// In a kernel that `spins`, volatile accesses may pass values between warps too.
  void beginBlock(uint32_t threads, uint32_t sharedBytes, bool spins);

  /// Precedes all else that a thread does.
  void resume(uint32_t rank);
  void passBarrier() { barrierTime_ = ++now_; }
  void syncWarp(uint32_t rank, uint32_t lanes);
  void fence(uint32_t rank) { threads_[rank].fenceTime = ++now_; }
  /// A volatile or atomic access to any memory, which orders threads that also use fences.
  void signal(uint32_t rank, const image::CheckSite& site, uint64_t address);

  /// Returns an earlier access with which this one races.
  std::optional<Access> access(uint32_t rank, const image::CheckSite& site, uint32_t offset,
                               uint64_t bytes, uint64_t storedValue);

 private:
  /// The last access of a kind, and one by another thread, of another warp if possible.
  using Recent = std::array<Access, 2>;

  /// What has happened to one byte.
  struct Cell {
    Recent writes;  ///< Two only if they store the same value.
    std::optional<uint8_t> value;
    uint32_t writers = 0;  ///< The lanes of the last writer's warp that have stored it.
    Recent reads;
    Recent updates;
  };
  struct Thread {
    uint64_t warpTime = 0;
    std::array<uint64_t, warpLanes> laneTimes{};
    uint64_t fenceTime = 0;
    uint64_t polledAddress = 0;
  };

  std::optional<Access> visit(Cell& cell, const Access& access, std::optional<uint8_t> value);
  bool isUnordered(const Access& earlier, const Access& later) const;
  bool isRace(const Access& earlier, const Access& later) const;
  void remember(Recent& recent, const Access& access) const;

  // Nothing is cleared between blocks: all that is left is older than `barrierTime_`.
  uint64_t now_ = 0;
  uint64_t barrierTime_ = 0;
  bool spins_ = false;
  std::vector<Cell> cells_;
  std::vector<Thread> threads_;
  std::array<uint64_t, warpLanes> acquiredTimes_{};  ///< For each warp.
  std::unordered_map<uint64_t, uint64_t> releasedTimes_;
};

}  // namespace smelt::runtime::checker
