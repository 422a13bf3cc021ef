#include "runtime/core/profile.h"

#include <unistd.h>

#include <fstream>
#include <utility>

#include "runtime/backend/pipeline_count.h"
#include "runtime/support/failure.h"
#include "runtime/support/settings.h"

namespace smelt::runtime {
namespace {

/// The ranks of a job share their settings, so each needs a name of its own.
std::string withProcessId(std::string path) {
  if (const size_t at = path.find("%p"); at != std::string::npos) {
    path.replace(at, 2, std::to_string(getpid()));
  }
  return path;
}

}  // namespace

Profile::Profile(const Adapter& adapter)
    : adapter_(adapter), printsSummary_(numberSetting("SMELT_PROFILE", 0, 1) == 1U) {
  if (const std::string path = setting("SMELT_TRACE"); !path.empty() || printsSummary_) {
    trace_.emplace(withProcessId(path), adapter.info.name);
  }
  // Absolute, since the program may change its folder before it exits.
  if (const std::string path = setting("SMELT_STATISTICS"); !path.empty()) {
    statisticsPath_ = std::filesystem::absolute(path);
  }
  if (const std::string path = capturePath(); !path.empty()) {
    adapter.startCapture(std::filesystem::absolute(path));
    isCapturing_ = true;
  }
}

void Profile::finish() {
  if (std::exchange(isFinished_, true)) return;
  if (isCapturing_) adapter_.stopCapture();
  if (printsSummary_) {
    std::fflush(stdout);
    std::fprintf(stderr, "\nTime on %s\n%s", adapter_.info.name.c_str(), trace_->summary().c_str());
  }
  if (statisticsPath_.empty()) return;
  std::ofstream file(statisticsPath_);
  if (!(file << statistics_.toJson(adapter_.backend, adapter_.info.name, pipelinesBuilt)
             << std::flush)) {
    warn("SMELT_STATISTICS is '" + statisticsPath_.string() + "', which cannot be written");
  }
}

}  // namespace smelt::runtime
