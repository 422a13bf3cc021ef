#pragma once

#include <map>
#include <optional>
#include <vector>

#include "image/check_abi.h"

namespace smelt::runtime::checker {

/// Follows the threads of one block through its barriers. Only its first divergence is returned,
/// since all later ones may follow from that.
class Barriers {
 public:
  struct Arrival {
    const image::CheckSite* barrier = nullptr;
    uint32_t rank = 0;
  };
  struct Divergence {
    Arrival waiting;
    Arrival absent;  ///< Without a barrier if the thread went on to none.
  };

  void beginBlock(uint32_t threads);
  /// Precedes all else that a thread does. True if this shows that a barrier has let its threads
  /// go.
  bool resume(uint32_t rank);
  std::optional<Divergence> arrive(const Arrival& arrival);
  void rejoin(uint32_t rank, const image::CheckSite& point);
  /// A thread that only passes a point on its way out is fine; one that works on after it is not.
  void noteAccess(uint32_t rank) { threads_[rank].workedAfter = threads_[rank].rejoined; }
  std::optional<Divergence> endBlock();

 private:
  struct Passage {
    const image::CheckSite* point = nullptr;
    uint64_t arrivals = 0;
  };
  struct Thread {
    uint64_t arrivals = 0;
    uint64_t round = 0;  ///< Of its last arrival.
    Arrival missed;      ///< At the first barrier that went on without it.
    Passage rejoined;
    Passage workedAfter;
  };

  void endRound();

  std::vector<Thread> threads_;
  uint64_t round_ = 1;
  Arrival first_;  ///< Of this round.
  std::map<const image::CheckSite*, uint64_t> mostArrivals_;
  bool hasDiverged_ = false;
};

}  // namespace smelt::runtime::checker
