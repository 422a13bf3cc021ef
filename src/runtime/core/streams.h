// Streams and events. All work runs on one queue, so each is only a name for a point in it.
#pragma once

#include <driver_types.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/backend/backend.h"
#include "runtime/core/hints.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {

class Stream {
 public:
  /// `legacy` is the default stream, whose waits cover every blocking stream's work too.
  Stream(unsigned flags, Stream* legacy, uint32_t number = 0)
      : flags_(flags), number_(number), legacy_(flags & cudaStreamNonBlocking ? nullptr : legacy) {}

  unsigned flags() const { return flags_; }
  /// The program's streams count from 1, in the order of their creation.
  uint32_t number() const { return number_; }
  bool isBlocking() const { return !(flags_ & cudaStreamNonBlocking); }
  Hints& hints() { return hints_; }
  Ticket last() const { return last_; }
  /// The last work whose end the program could notice without another call.
  Ticket lastNoticeable() const { return lastNoticeable_; }

  void include(Ticket ticket, bool isNoticeable = true) {
    advance(last_, ticket);
    if (isNoticeable) advance(lastNoticeable_, ticket);
    if (legacy_) legacy_->include(ticket, isNoticeable);
  }

 private:
  static void advance(std::atomic<Ticket>& value, Ticket ticket) {
    for (Ticket seen = value; seen < ticket && !value.compare_exchange_weak(seen, ticket);) {
    }
  }

  const unsigned flags_;
  const uint32_t number_;
  Stream* const legacy_;
  std::atomic<Ticket> last_ = 0;
  std::atomic<Ticket> lastNoticeable_ = 0;
  Hints hints_;
};

class Event {
 public:
  struct Recording {
    Ticket ticket = 0;
    /// Null unless the event is timed and has been recorded; filled when the device is told.
    std::shared_ptr<std::unique_ptr<Timestamp>> time;
  };

  explicit Event(unsigned flags) : flags_(flags) {}

  bool isTimed() const { return !(flags_ & cudaEventDisableTiming); }

  Recording recording() const {
    const std::scoped_lock lock(mutex_);
    return recording_;
  }

  void setRecording(Recording recording) {
    const std::scoped_lock lock(mutex_);
    recording_ = std::move(recording);
  }

 private:
  const unsigned flags_;
  mutable std::mutex mutex_;
  Recording recording_;
};

/// Gives objects handles that are never reused, so that a stale one is an error and not a crash.
template <class Handle, class Object, cudaError_t staleError = cudaErrorInvalidResourceHandle>
class HandleTable {
 public:
  Handle add(std::shared_ptr<Object> object) {
    static std::atomic<uintptr_t> next = 0x1000;
    const auto handle = reinterpret_cast<Handle>(next += 16);
    const std::scoped_lock lock(mutex_);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  std::shared_ptr<Object> find(Handle handle) const {
    const std::scoped_lock lock(mutex_);
    const auto entry = objects_.find(handle);
    require(entry != objects_.end(), staleError);
    return entry->second;
  }

  void remove(Handle handle) {
    const std::scoped_lock lock(mutex_);
    require(objects_.erase(handle) == 1, staleError);
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace smelt::runtime
