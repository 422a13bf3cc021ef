#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>

namespace smelt::runtime {

/// What SMELT_STATISTICS reports, over all of a process's contexts. Any thread may use it.
class Statistics {
 public:
  void addLaunch() { ++launches_; }
  /// In nanoseconds of the device's clock, and in order.
  void addBatch(int64_t start, int64_t end);

  std::string toJson(const std::string& backend, const std::string& device,
                     uint64_t pipelines) const;

 private:
  std::atomic<uint64_t> launches_ = 0;
  mutable std::mutex mutex_;
  std::optional<int64_t> lastEnd_;
  int64_t busy_ = 0;
  int64_t idle_ = 0;
};

}  // namespace smelt::runtime
