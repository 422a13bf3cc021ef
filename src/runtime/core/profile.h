#pragma once

#include <filesystem>

#include "runtime/backend/backend.h"
#include "runtime/core/statistics.h"
#include "runtime/core/trace.h"

namespace smelt::runtime {

/// What SMELT_CAPTURE, SMELT_STATISTICS, SMELT_TRACE and SMELT_PROFILE record, from the device's
/// first use until exit.
class Profile {
 public:
  /// Fails loudly if a setting cannot be obeyed.
  explicit Profile(const Adapter& adapter);

  /// Null unless they are wanted.
  Statistics* statistics() { return statisticsPath_.empty() ? nullptr : &statistics_; }
  Trace* trace() { return trace_ ? &*trace_ : nullptr; }
  /// Writes the files. Only the first call does anything.
  void finish();

 private:
  const Adapter& adapter_;
  std::filesystem::path statisticsPath_;
  Statistics statistics_;
  const bool printsSummary_;
  std::optional<Trace> trace_;
  bool isCapturing_ = false;
  bool isFinished_ = false;
};

}  // namespace smelt::runtime
