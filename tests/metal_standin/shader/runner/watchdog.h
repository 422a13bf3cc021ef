#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

namespace standin::shader {

// Decides that a dispatch hangs once every worker has long been reading the same values again and
// again. It counts reads, not seconds, so a worker that the system has paused holds off the
// verdict.
class Watchdog {
 public:
  static constexpr unsigned readsPerReport = 1 << 14;

  explicit Watchdog(unsigned workers) : reports_(workers) {}

  // Each of these may have freed the others, so their counts start again.
  void progressed() {
    const std::scoped_lock lock(mutex_);
    std::ranges::replace_if(reports_, [](unsigned count) { return count != gone; }, 0);
  }
  void finished(unsigned worker) {
    progressed();
    const std::scoped_lock lock(mutex_);
    reports_[worker] = gone;
  }

  // Reports readsPerReport reads without news. Returns whether the dispatch hangs.
  bool stalled(unsigned worker) {
    const std::scoped_lock lock(mutex_);
    reports_[worker] = std::min(reports_[worker] + 1, reportsPerHang);
    return std::ranges::min(reports_) >= reportsPerHang;
  }

 private:
  static constexpr unsigned reportsPerHang = 1 << 9;
  static constexpr unsigned gone = ~0U;

  std::mutex mutex_;
  std::vector<unsigned> reports_;
};

}  // namespace standin::shader
