#pragma once

#include <deque>

#include "runtime/core/pace.h"
#include "runtime/core/statistics.h"

namespace smelt::runtime {

/// Times the queue's batches, to keep them within DeviceInfo::batchTimeLimit and for statistics.
/// If there are neither, it asks nothing of the device.
class BatchMeter {
 public:
  /// `statistics` may be null.
  BatchMeter(Device& device, const DeviceInfo& info, Statistics* statistics);

  /// Whether the open batch should be submitted before it takes on `load`.
  bool isTooFullFor(const Load& load) const;
  /// Call before each command is recorded.
  void add(const Load& load);
  /// Call before the open batch is submitted.
  void close(Ticket ticket);
  /// Learns from the batches up to `completed`, whose commands must still exist.
  void retire(Ticket completed);

 private:
  struct Batch {
    Ticket ticket = 0;
    std::unique_ptr<Timestamp> start;
    std::unique_ptr<Timestamp> end;
    std::vector<Load> loads;  ///< One for each pace, and one for all transfers.
  };

  void learnFrom(const Batch& batch);

  Device& device_;
  const double limitSeconds_;
  Statistics* const statistics_;
  Batch open_;
  double openSeconds_ = 0;
  std::deque<Batch> inFlight_;
};

}  // namespace smelt::runtime
