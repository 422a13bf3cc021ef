#include "runtime/checker/races.h"

#include <bit>
#include <utility>

#include "runtime/support/arithmetic.h"

namespace smelt::runtime::checker {

using image::AccessStrength;
using image::CheckEvent;

void Races::beginBlock(uint32_t threads, uint32_t sharedBytes, bool spins) {
  if (cells_.size() < sharedBytes) cells_.resize(sharedBytes);
  if (threads_.size() < threads) threads_.resize(roundUp(threads, warpLanes));
  releasedTimes_.clear();
  spins_ = spins;
  passBarrier();
}

void Races::resume(uint32_t rank) {
  // Only now has the read taken place, and others may have run since it was announced.
  const uint64_t address = std::exchange(threads_[rank].polledAddress, 0);
  if (address == 0) return;
  if (const auto released = releasedTimes_.find(address); released != releasedTimes_.end()) {
    uint64_t& acquired = acquiredTimes_[rank / warpLanes];
    acquired = std::max(acquired, released->second);
  }
}

void Races::syncWarp(uint32_t rank, uint32_t lanes) {
  Thread& thread = threads_[rank];
  ++now_;
  if (lanes == UINT32_MAX) {
    thread.warpTime = now_;
    return;
  }
  for (; lanes != 0; lanes &= lanes - 1) {
    const uint32_t lane = std::countr_zero(lanes);
    const Thread& other = threads_[rank - (rank % warpLanes) + lane];
    for (uint32_t each = 0; each < warpLanes; ++each)
      thread.laneTimes[each] = std::max(thread.laneTimes[each], other.laneTimes[each]);
    thread.laneTimes[lane] = now_;
  }
}

void Races::signal(uint32_t rank, const image::CheckSite& site, uint64_t address) {
  Thread& thread = threads_[rank];
  if (site.releases != 0) fence(rank);
  if (site.event != CheckEvent::Write) thread.polledAddress = address;
  if (site.event != CheckEvent::Read && thread.fenceTime > barrierTime_) {
    uint64_t& released = releasedTimes_[address];
    released = std::max(released, thread.fenceTime);
  }
}

std::optional<Races::Access> Races::access(uint32_t rank, const image::CheckSite& site,
                                           uint32_t offset, uint64_t bytes, uint64_t storedValue) {
  const Access access{++now_, &site, rank};
  std::optional<Access> found;
  for (uint64_t i = 0; i < bytes; ++i) {
    std::optional<uint8_t> value;
    if (site.detail == image::AccessDetail::StoredValue) value = storedValue >> (8 * i);
    const std::optional<Access> rival = visit(cells_[offset + i], access, value);
    if (!found) found = rival;
  }
  return found;
}

std::optional<Races::Access> Races::visit(Cell& cell, const Access& access,
                                          std::optional<uint8_t> value) {
  const Access lastWrite = cell.writes.front();
  const bool isInWritersWarp = lastWrite.rank / warpLanes == access.rank / warpLanes;
  const uint32_t lane = 1U << (access.rank % warpLanes);
  const bool hasWritten = isInWritersWarp && (cell.writers & lane) != 0;
  std::optional<Access> rival;
  const auto meet = [&](const Access& earlier) {
    if (!rival && isRace(earlier, access)) rival = earlier;
  };
  if (access.site->event == CheckEvent::Read) {
    if (!hasWritten) meet(lastWrite);
    std::ranges::for_each(cell.updates, meet);
    remember(cell.reads, access);
  } else if (access.site->strength == AccessStrength::Atomic) {
    if (!hasWritten) meet(lastWrite);
    std::ranges::for_each(cell.reads, meet);
    remember(cell.updates, access);
  } else {
    // Threads that all store one value get the same result in any order.
    const bool agrees =
        value && value == cell.value && std::ranges::any_of(cell.writes, [&](const Access& write) {
          return isUnordered(write, access);
        });
    if (!agrees) {
      std::ranges::for_each(std::exchange(cell.writes, {}), meet);
      std::ranges::for_each(cell.reads, meet);
    }
    std::ranges::for_each(cell.updates, meet);
    cell.writers = agrees && isInWritersWarp ? cell.writers | lane : lane;
    remember(cell.writes, access);
    cell.value = value;
  }
  return rival;
}

bool Races::isUnordered(const Access& earlier, const Access& later) const {
  if (earlier.time < barrierTime_ || earlier.rank == later.rank ||
      earlier.time < acquiredTimes_[later.rank / warpLanes])
    return false;
  const Thread& thread = threads_[later.rank];
  return earlier.rank / warpLanes != later.rank / warpLanes ||
         earlier.time > std::max(thread.warpTime, thread.laneTimes[earlier.rank % warpLanes]);
}

bool Races::isRace(const Access& earlier, const Access& later) const {
  if (!isUnordered(earlier, later)) return false;
  const auto [weaker, stronger] = std::minmax(earlier.site->strength, later.site->strength);
  return weaker == AccessStrength::Plain || (stronger == AccessStrength::Volatile && !spins_);
}

void Races::remember(Recent& recent, const Access& access) const {
  auto& [last, other] = recent;
  const auto remoteness = [&](const Access& each) {
    if (each.time < barrierTime_ || each.rank == access.rank) return 0;
    return each.rank / warpLanes == access.rank / warpLanes ? 1 : 2;
  };
  if (remoteness(last) >= remoteness(other)) other = last;
  last = access;
}

}  // namespace smelt::runtime::checker
