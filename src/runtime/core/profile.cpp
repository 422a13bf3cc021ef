#include "runtime/core/profile.h"

#include <fstream>
#include <utility>

#include "runtime/support/failure.h"
#include "runtime/support/settings.h"

namespace smelt::runtime {

Profile::Profile(const Adapter& adapter) : adapter_(adapter) {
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
  if (statisticsPath_.empty()) return;
  std::ofstream file(statisticsPath_);
  if (!(file << statistics_.toJson(adapter_.backend, adapter_.info.name) << std::flush)) {
    warn("SMELT_STATISTICS is '" + statisticsPath_.string() + "', which cannot be written");
  }
}

}  // namespace smelt::runtime
