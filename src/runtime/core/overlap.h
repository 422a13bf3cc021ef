#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

namespace smelt::runtime {

/// Finds the launches that need no barrier: a run of them, each in another stream, with no call
/// among them that orders streams.
class Overlap {
 public:
  /// Whether the next command may run beside those since the last for which this was false.
  /// `stream` is Load::stream.
  bool admits(uint32_t stream) {
    if (isSeparated_.exchange(false) || stream == 0 || streams_.size() == longestRun ||
        std::ranges::find(streams_, stream) != streams_.end()) {
      streams_.clear();
    }
    if (stream != 0) streams_.push_back(stream);
    return streams_.size() > 1;
  }

  /// Ends the run. Any thread may call this at any time.
  void separate() { isSeparated_ = true; }

 private:
  static constexpr size_t longestRun = 64;

  std::vector<uint32_t> streams_;
  std::atomic<bool> isSeparated_ = false;
};

}  // namespace smelt::runtime
