#include "runtime/checker/barriers.h"

namespace smelt::runtime::checker {

void Barriers::beginBlock(uint32_t threads) {
  threads_.assign(threads, {});
  mostArrivals_.clear();
  hasDiverged_ = false;
}

bool Barriers::resume(uint32_t rank) {
  if (threads_[rank].round != round_) return false;
  endRound();
  return true;
}

std::optional<Barriers::Divergence> Barriers::arrive(const Arrival& arrival) {
  Thread& thread = threads_[arrival.rank];
  thread.round = round_;
  ++thread.arrivals;
  if (!first_.barrier) first_ = arrival;
  const bool isInStep = !thread.missed.barrier && arrival.barrier == first_.barrier;
  if (isInStep || hasDiverged_) return std::nullopt;
  hasDiverged_ = true;
  if (thread.missed.barrier) return Divergence{thread.missed, {.rank = arrival.rank}};
  return Divergence{first_, arrival};
}

void Barriers::rejoin(uint32_t rank, const image::CheckSite& point) {
  Thread& thread = threads_[rank];
  thread.rejoined = {&point, thread.arrivals};
  mostArrivals_[&point] = std::max(mostArrivals_[&point], thread.arrivals);
}

std::optional<Barriers::Divergence> Barriers::endBlock() {
  endRound();
  for (uint32_t rank = 0; rank < threads_.size() && !hasDiverged_; ++rank) {
    const Thread& thread = threads_[rank];
    const auto [point, arrivals] = thread.workedAfter;
    if (thread.missed.barrier && point && arrivals < mostArrivals_[point])
      return Divergence{thread.missed, {.rank = rank}};
  }
  return std::nullopt;
}

void Barriers::endRound() {
  for (Thread& thread : threads_) {
    if (thread.round != round_ && !thread.missed.barrier) thread.missed = first_;
  }
  first_ = {};
  ++round_;
}

}  // namespace smelt::runtime::checker
