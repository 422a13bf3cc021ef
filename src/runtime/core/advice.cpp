#include "runtime/core/advice.h"

#include <optional>

namespace smelt::runtime {

void Advice::change(const void* start, uint64_t bytes, const std::function<void(Hints&)>& edit) {
  const auto first = reinterpret_cast<uint64_t>(start);
  const std::scoped_lock lock(mutex_);
  const auto cutAt = [&](uint64_t address) {
    return runs_.try_emplace(address, std::prev(runs_.upper_bound(address))->second).first;
  };
  const auto end = cutAt(first + bytes);
  for (auto run = cutAt(first); run != end; ++run) edit(run->second);
}

void Advice::forget(const void* start, uint64_t bytes) {
  const auto first = reinterpret_cast<uint64_t>(start);
  const std::scoped_lock lock(mutex_);
  // Most programs give no advice, and their allocations should add no runs.
  if (runs_.size() == 1) return;
  runs_.try_emplace(first + bytes, std::prev(runs_.upper_bound(first + bytes))->second);
  runs_.erase(runs_.lower_bound(first), runs_.lower_bound(first + bytes));
  runs_[first] = {};
}

Advice::Hints Advice::common(const void* start, uint64_t bytes) {
  std::optional<Hints> all;
  change(start, bytes, [&](const Hints& hints) {
    if (!all) all = hints;
    all->isReadMostly &= hints.isReadMostly;
    all->isAccessedByHost &= hints.isAccessedByHost;
    all->isAccessedByDevice &= hints.isAccessedByDevice;
    for (int Hints::* location : {&Hints::preferredLocation, &Hints::lastPrefetchLocation}) {
      if (hints.*location != (*all).*location) (*all).*location = cudaInvalidDeviceId;
    }
  });
  return all.value_or(Hints());
}

}  // namespace smelt::runtime
