// The conformance programs: AREA/NAME.cu, which must print AREA/NAME.expected.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

struct Case {
  std::string name;  ///< AREA/NAME
  Path source;
};

struct CaseResult {
  std::string name;
  std::string fault;  ///< Empty if the case passed.
  std::string expected;
  std::string output;
  std::string errors;
};

/// The cases that `names` select, each an AREA, a NAME or both; all if there is no name.
/// Throws Failure.
std::vector<Case> findCases(const Path& folder, const Words& names);

/// Compiles the case, and runs it for at most `limit`.
CaseResult runCase(const Case& test, const Toolkit& toolkit, std::chrono::seconds limit);

}  // namespace smelt::driver
