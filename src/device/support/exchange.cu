// Warp operations for a device without 32-wide subgroups, when the whole block calls them together.
// `slots` is shared memory, with a word for each thread.
#include "support.h"

namespace smelt {

EXPORT unsigned __smelt_block_shuffle(unsigned* slots, unsigned value, unsigned sourceLane) {
  const unsigned lane = sourceLane % warpSize;
  slots[__smelt_thread_rank()] = value;
  __smelt_barrier();
  const unsigned result = lane < lanesInWarp() ? slots[firstRankOfWarp() + lane] : 0;
  __smelt_barrier();
  return result;
}

EXPORT unsigned __smelt_block_ballot(unsigned* slots, unsigned mask, unsigned predicate) {
  slots[__smelt_thread_rank()] = predicate << laneOfThread();
  __smelt_barrier();
  unsigned votes = 0;
#pragma nounroll
  for (unsigned lane = 0; lane < lanesInWarp(); ++lane) votes |= slots[firstRankOfWarp() + lane];
  __smelt_barrier();
  return votes & mask;
}

EXPORT unsigned __smelt_existing_lanes() { return ~0U >> (warpSize - lanesInWarp()); }

}  // namespace smelt
