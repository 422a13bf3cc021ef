// `smelt selftest`: the conformance programs, on the user's own device.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"
#include "tools/driver/trial.h"

namespace smelt::driver {

struct SelfTest {
  Words names;
  std::string folder;
  int secondsForEach = usualTimeLimit.count();
  bool onlyList = false;
};

/// Shows progress on standard error, prints the report, and returns the exit status.
/// Throws Failure.
int runSelfTest(const SelfTest& request, const Toolkit& toolkit);

}  // namespace smelt::driver
