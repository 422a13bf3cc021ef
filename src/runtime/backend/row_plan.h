// How a GPU backend copies and fills rows with a kernel, whose threads each move one unit.
#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime {

inline constexpr uint32_t rowKernelThreads = 128;

struct RowArguments {
  uint64_t to = 0;
  uint64_t from = 0;
  uint64_t toPitch = 0;
  uint64_t fromPitch = 0;
  uint32_t unitsPerRow = 0;
  uint32_t units = 0;
  uint32_t pattern = 0;  ///< What a fill stores in each word.
};

struct RowDispatch {
  uint32_t unitBytes = 0;
  RowArguments arguments;

  Dimensions blocks() const;
};

using RowPlan = std::vector<RowDispatch>;

/// The widest unit, of 16, 4 or 1 bytes, that divides `value`.
uint32_t unitOf(uint64_t value);

// Dispatches that cover `rows` once.
RowPlan planCopy(Region to, Region from, Rows rows);
RowPlan planFill(Region to, uint8_t value, Rows rows);

}  // namespace smelt::runtime
