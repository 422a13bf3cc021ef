#pragma once

#include <atomic>
#include <cstdint>

namespace smelt::runtime {

/// How many pipelines this process has had a driver build, because Smelt's cache lacked them.
inline std::atomic<uint64_t> pipelinesBuilt = 0;

}  // namespace smelt::runtime
