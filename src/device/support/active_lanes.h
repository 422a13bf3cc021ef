#pragma once

#include "support.h"

namespace smelt {

/// The active lanes of a warp.
struct Warp {
  static INLINE unsigned lane() { return laneOfThread(); }
  static INLINE unsigned ballot(bool vote) { return __smelt_ballot(~0U, vote); }
  static INLINE uint64_t read(uint64_t value, unsigned lane) {
    return uint64_t(__smelt_shuffle(~0U, value >> 32, lane)) << 32 |
           __smelt_shuffle(~0U, value, lane);
  }
};

}  // namespace smelt
