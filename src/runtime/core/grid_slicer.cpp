#include "runtime/core/grid_slicer.h"

#include <algorithm>

namespace smelt::runtime {

Slice GridSlicer::take(uint64_t maxBlocks) {
  Slice slice{.first = next_, .size = {1, 1, 1}};
  size_t axis = 0;
  for (;; ++axis) {
    slice.size[axis] = std::min<uint64_t>({grid_[axis] - next_[axis], limit_[axis], maxBlocks});
    // A slice that is cut in one axis is one block thick in the later ones.
    if (axis == 2 || slice.size[axis] < grid_[axis]) break;
    maxBlocks /= grid_[axis];
  }
  next_[axis] += slice.size[axis];
  for (; axis < 2 && next_[axis] == grid_[axis]; ++axis) {
    next_[axis] = 0;
    ++next_[axis + 1];
  }
  return slice;
}

}  // namespace smelt::runtime
