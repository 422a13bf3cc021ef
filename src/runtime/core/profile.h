#pragma once

#include <filesystem>

#include "runtime/backend/backend.h"
#include "runtime/core/statistics.h"

namespace smelt::runtime {

/// What SMELT_CAPTURE and SMELT_STATISTICS record, from the device's first use until exit.
class Profile {
 public:
  /// Fails loudly if a setting cannot be obeyed.
  explicit Profile(const Adapter& adapter);

  /// Null unless they are wanted.
  Statistics* statistics() { return statisticsPath_.empty() ? nullptr : &statistics_; }
  /// Writes the files. Only the first call does anything.
  void finish();

 private:
  const Adapter& adapter_;
  std::filesystem::path statisticsPath_;
  Statistics statistics_;
  bool isCapturing_ = false;
  bool isFinished_ = false;
};

}  // namespace smelt::runtime
