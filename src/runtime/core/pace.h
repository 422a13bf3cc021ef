#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "runtime/backend/backend.h"

namespace smelt::runtime {

/// How long the blocks of one pipeline take, as far as finished batches have shown. It errs on the
/// slow side. Any thread may read it while one learns.
class Pace {
 public:
  /// For a device with a batchTimeLimit.
  Pace(const DeviceInfo& info, uint32_t threadsPerBlock);

  double secondsFor(uint64_t blocks) const { return secondsPerBlock_ * blocks; }
  /// The most blocks that one dispatch should have.
  uint64_t sliceBlocks() const;
  /// `blocks` of ours were in a batch that took `seconds`, and `overrun` more than was expected.
  void learn(uint64_t blocks, double seconds, double overrun);

 private:
  const double limitSeconds_;
  /// Enough blocks to fill the device. Fewer would take no less time.
  const uint64_t waveBlocks_;
  std::atomic<double> secondsPerBlock_;
  std::atomic<uint64_t> mostBlocksSeen_ = 0;
};

/// The paces of work that has no pipeline of ours, but a name.
class NamedPaces {
 public:
  /// Its threads are counted as blocks of this size.
  static constexpr uint32_t threadsPerBlock = 256;

  explicit NamedPaces(const DeviceInfo& info) : info_(info) {}

  /// Null unless the device has a batchTimeLimit.
  std::shared_ptr<Pace> of(const std::string& name);

 private:
  const DeviceInfo& info_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Pace>> byName_;
};

struct Activity;

/// How much work a command is.
struct Load {
  Pace* pace = nullptr;  ///< For a dispatch, whose command keeps it alive.
  uint64_t blocks = 0;
  uint64_t bytes = 0;                  ///< For a copy or a fill.
  std::shared_ptr<Activity> activity;  ///< What it is a part of, if that is traced.
  /// Stream::number, for a launch that may run beside those of other streams; otherwise 0.
  uint32_t stream = 0;

  double seconds() const;
};

}  // namespace smelt::runtime
