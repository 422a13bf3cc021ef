// atomicInc and atomicDec, for all the lanes of a warp at once.
#include "active_lanes.h"

namespace smelt {
namespace {

INLINE uint32_t advance(uint32_t value, unsigned steps, uint32_t limit, bool isDown) {
#pragma nounroll
  for (; steps != 0; --steps) {
    if (isDown) {
      value = value == 0 || value > limit ? limit : value - 1;
    } else {
      value = value >= limit ? 0 : value + 1;
    }
  }
  return value;
}

}  // namespace

/// The first lane also counts for those that have its address and limit.
EXPORT uint32_t __smelt_count_by_warp(uint32_t* place, uint64_t address, uint32_t limit,
                                      uint32_t isDown) {
  const unsigned lane = Warp::lane();
  const unsigned leader = __builtin_ctz(Warp::ballot(true));
  const uint64_t leadersAddress = Warp::read(address, leader);
  const bool joins = __smelt_shuffle(~0U, limit, leader) == limit && leadersAddress == address;
  const unsigned group = Warp::ballot(joins);
  uint32_t old = 0;
  if (!joins || lane == leader) {
    const unsigned steps = joins ? __builtin_popcount(group) : 1;
    old = __atomic_load_n(place, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(place, &old, advance(old, steps, limit, isDown != 0), false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }
  const uint32_t first = __smelt_shuffle(~0U, old, leader);
  const unsigned earlier = __builtin_popcount(group & ((1U << lane) - 1));
  return joins ? advance(first, earlier, limit, isDown != 0) : old;
}

}  // namespace smelt
