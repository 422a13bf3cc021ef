#pragma once

#include <deque>

#include "runtime/core/pace.h"
#include "runtime/core/statistics.h"
#include "runtime/core/trace.h"

namespace smelt::runtime {

/// Times the queue's batches, to keep them within DeviceInfo::batchTimeLimit and for statistics,
/// and each command for a trace. If there is none of these, it asks nothing of the device.
class BatchMeter {
 public:
  /// `statistics` and `trace` may be null.
  BatchMeter(Device& device, const DeviceInfo& info, Statistics* statistics, Trace* trace);

  bool isTracing() const { return trace_ != nullptr; }
  /// Whether the open batch should be submitted before it takes on `load`.
  bool isTooFullFor(const Load& load) const;
  /// Call before each command is recorded.
  void add(const Load& load);
  /// Call after each.
  void mark(const Load& load);
  /// Call before the open batch is submitted.
  void close(Ticket ticket);
  /// Learns from the batches up to `completed`, whose commands must still exist.
  void retire(Ticket completed);

 private:
  struct Mark {
    Load load;
    std::unique_ptr<Timestamp> end;
  };

  struct Batch {
    Ticket ticket = 0;
    std::unique_ptr<Timestamp> start;
    std::unique_ptr<Timestamp> end;
    std::vector<Load> loads;  ///< One for each pace, and one for all transfers.
    std::vector<Mark> marks;  ///< One for each command, if they are traced.
    int64_t submittedAt = 0;  ///< On the host's clock.
  };

  void learnFrom(const Batch& batch);
  void trace(const Batch& batch);

  Device& device_;
  const double limitSeconds_;
  Statistics* const statistics_;
  Trace* const trace_;
  Batch open_;
  double openSeconds_ = 0;
  std::deque<Batch> inFlight_;
};

}  // namespace smelt::runtime
