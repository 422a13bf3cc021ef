// The kernel that copies and fills rows of device memory, one unit for each thread.
#pragma once

#include "runtime/backend/backend.h"

namespace smelt::runtime::vulkan {

inline constexpr uint32_t rowKernelThreads = 128;
inline constexpr uint32_t widestUnit = 16;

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
};

/// The widest unit, of 16, 4 or 1 bytes, that divides `value`.
uint32_t unitOf(uint64_t value);

/// Dispatches that cover `rows` once. They differ from `whole` in addresses and counts.
std::vector<RowDispatch> planRows(const RowArguments& whole, Rows rows);

image::Kernel rowKernel(uint32_t unitBytes, bool copies);

}  // namespace smelt::runtime::vulkan
