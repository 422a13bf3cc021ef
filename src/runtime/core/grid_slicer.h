#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime {

inline uint64_t blocksIn(Dimensions size) { return uint64_t{size[0]} * size[1] * size[2]; }

/// A box of blocks that are consecutive in their grid: part of a row, whole rows, or whole planes.
struct Slice {
  Dimensions first{};
  Dimensions size{};
};

/// Cuts a grid into slices, in order.
class GridSlicer {
 public:
  /// No slice exceeds `limit` in any axis.
  GridSlicer(Dimensions grid, Dimensions limit) : grid_(grid), limit_(limit) {}

  bool isDone() const { return next_[2] == grid_[2]; }
  /// The largest next slice of at most `maxBlocks`, which is at least 1.
  Slice take(uint64_t maxBlocks);

 private:
  const Dimensions grid_;
  const Dimensions limit_;
  Dimensions next_{};
};

}  // namespace smelt::runtime
