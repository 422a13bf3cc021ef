#pragma once

#include <driver_types.h>

#include <functional>
#include <map>
#include <mutex>

namespace smelt::runtime {

class Context;

/// What the program has said about its managed memory, range by range. That memory never moves, so
/// this only answers the program's questions. A part of a context.
class Advice {
 public:
  struct Hints {
    bool isReadMostly = false;
    bool isAccessedByHost = false;
    bool isAccessedByDevice = false;
    int preferredLocation = cudaInvalidDeviceId;
    int lastPrefetchLocation = cudaInvalidDeviceId;
  };

  explicit Advice(Context&) {}

  void change(const void* start, uint64_t bytes, const std::function<void(Hints&)>& edit);
  /// For memory that has just been allocated.
  void forget(const void* start, uint64_t bytes);
  /// What holds for every byte of the range.
  Hints common(const void* start, uint64_t bytes);

 private:
  std::mutex mutex_;
  std::map<uint64_t, Hints> runs_{{0, {}}};  ///< Each lasts from its address to the next.
};

}  // namespace smelt::runtime
