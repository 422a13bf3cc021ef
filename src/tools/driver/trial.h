// Runs a program that may fail, crash or hang, and keeps what it prints.
#pragma once

#include <chrono>
#include <string>

#include "tools/driver/files.h"
#include "tools/driver/options.h"

namespace smelt::driver {

struct Trial {
  std::string fault;  ///< Such as "exited with 1". Empty if the program succeeded.
  std::string output;
  std::string errors;
};

inline constexpr std::chrono::seconds usualTimeLimit(120);

/// Runs `command` in `folder`, with no input. Throws Failure if this process is interrupted.
Trial tryCommand(const Words& command, std::chrono::seconds limit = usualTimeLimit,
                 const Path& folder = ".");

/// The first line that `command` prints; empty if it fails.
std::string firstLineOf(const Words& command);

}  // namespace smelt::driver
