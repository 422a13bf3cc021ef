#pragma once

#include <chrono>
#include <cstdint>

namespace smelt::runtime {

/// From an arbitrary origin.
inline uint64_t steadyNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace smelt::runtime
