#include "core/trace.h"

#include <filesystem>
#include <fstream>
#include <mutex>

#include "core/misuse.h"
#include "core/settings.h"

namespace standin {
namespace {

struct Files {
  Files() {
    const std::string& path = settings().traceFile;
    if (path.empty()) return;
    trace.open(path);
    require(trace.is_open(), "cannot write the trace to ", path);
  }

  std::mutex mutex;
  std::ofstream trace;
  std::ofstream capture;
};

Files& files() {
  static auto* const instance = new Files;
  return *instance;
}

}  // namespace

bool isTracing() { return !settings().traceFile.empty() || isCapturing(); }

void trace(const std::string& lines) {
  const std::lock_guard lock(files().mutex);
  if (files().trace.is_open()) files().trace << lines << std::flush;
  // Not flushed: a capture that is never stopped is incomplete.
  if (files().capture.is_open()) files().capture << lines;
}

bool isCapturing() {
  const std::lock_guard lock(files().mutex);
  return files().capture.is_open();
}

bool startCapture(const std::string& folder) {
  const std::lock_guard lock(files().mutex);
  std::error_code error;
  if (!std::filesystem::create_directory(folder, error)) return false;
  files().capture.open(folder + "/commands.txt");
  return files().capture.is_open();
}

void stopCapture() {
  const std::lock_guard lock(files().mutex);
  files().capture.close();
}

}  // namespace standin
