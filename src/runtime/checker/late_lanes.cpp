#include "runtime/checker/late_lanes.h"

#include <bit>
#include <utility>

#include "runtime/core/properties.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime::checker {

void LateLanes::beginBlock(uint32_t threads) { missed_.assign(roundUp(threads, warpLanes), {}); }

std::optional<LateLanes::Call> LateLanes::arrive(const Call& call, uint32_t present) {
  for (uint32_t absent = call.mask & ~present; absent != 0; absent &= absent - 1) {
    Call& missed = missed_[call.rank - (call.rank % warpLanes) + std::countr_zero(absent)];
    if (!missed.site) missed = call;
  }
  Call& own = missed_[call.rank];
  if (!own.site || own.site->bytes != call.site->bytes || own.mask != call.mask)
    return std::nullopt;
  return std::exchange(own, {});
}

}  // namespace smelt::runtime::checker
