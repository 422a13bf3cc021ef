// The environment variables with which a test chooses the machine. CONTRIBUTING.md lists them.
#pragma once

#include <cstdint>
#include <string>

namespace standin {

struct Settings {
  std::string deviceName;
  /// The major version.
  uint64_t macOS = 0;
  bool isVirtual = false;
  bool allowsCapture = false;
  uint64_t workingSetBytes = 0;
  uint64_t maxBufferBytes = 0;
  uint64_t pipelineThreads = 0;
  /// A command buffer that dispatches more threads than this is killed.
  uint64_t watchdogThreads = 0;
  std::string traceFile;
};

/// Read at the first call.
const Settings& settings();

}  // namespace standin
