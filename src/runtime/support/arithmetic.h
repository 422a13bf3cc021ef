#pragma once

#include <cstdint>

namespace smelt::runtime {

inline constexpr uint64_t kibibyte = 1024;
inline constexpr uint64_t mebibyte = 1024 * kibibyte;

constexpr uint64_t divideRoundingUp(uint64_t value, uint64_t divisor) {
  return (value + divisor - 1) / divisor;
}

constexpr uint64_t roundUp(uint64_t value, uint64_t multiple) {
  return divideRoundingUp(value, multiple) * multiple;
}

}  // namespace smelt::runtime
