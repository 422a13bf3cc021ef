#include "core/settings.h"

#include <charconv>
#include <cstdlib>

#include "core/misuse.h"
#include "shader/shader.h"

namespace standin {
namespace {

std::string text(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value ? value : fallback;
}

uint64_t number(const char* name, uint64_t fallback) {
  const std::string value = text(name);
  if (value.empty()) return fallback;
  uint64_t result = 0;
  const char* last = value.data() + value.size();
  const auto [end, error] = std::from_chars(value.data(), last, result);
  require(error == std::errc() && end == last, name, " must be a number, not '", value, "'");
  return result;
}

Settings read() {
  const uint64_t workingSet = number("SMELT_STANDIN_WORKING_SET", uint64_t{10} << 30);
  return {
      .deviceName = text("SMELT_STANDIN_NAME", "Apple GPU stand-in"),
      .macOS = number("SMELT_STANDIN_MACOS", 15),
      .isVirtual = number("SMELT_STANDIN_VIRTUAL", 0) != 0,
      .allowsCapture = text("MTL_CAPTURE_ENABLED") == "1",
      .workingSetBytes = workingSet,
      .maxBufferBytes = number("SMELT_STANDIN_MAX_BUFFER", workingSet / 4 * 3),
      .pipelineThreads = number("SMELT_STANDIN_THREAD_LIMIT", shader::maxThreadsPerThreadgroup),
      .watchdogThreads = number("SMELT_STANDIN_WATCHDOG", UINT64_MAX),
      .traceFile = text("SMELT_STANDIN_TRACE"),
  };
}

}  // namespace

const Settings& settings() {
  // Never destroyed, like all the stand-in's globals: programs use Metal while they exit.
  static const auto* const instance = new Settings(read());
  return *instance;
}

}  // namespace standin
