#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace smelt::runtime {

/// Copies `count` rows of `width` bytes in host memory.
inline void copyRows(std::byte* to, uint64_t toPitch, const std::byte* from, uint64_t fromPitch,
                     uint64_t width, uint64_t count) {
  for (uint64_t row = 0; row < count; ++row) {
    std::memmove(to + row * toPitch, from + row * fromPitch, width);
  }
}

}  // namespace smelt::runtime
