// The text of the self-test's report.
#pragma once

#include <string>
#include <vector>

#include "tools/selftest/cases.h"

namespace smelt::driver {

/// The versions, the system, `devices` (the output of `smelt devices`) and the settings in force.
std::string describeSetting(const Toolkit& toolkit, const std::string& devices);

/// A line for each case, the evidence for each failure, and the count.
std::string describeResults(const std::vector<CaseResult>& results);

/// Cuts each absolute path down to its last part. The `known` folders may hold spaces.
std::string withoutPaths(std::string text, std::vector<Path> known);

}  // namespace smelt::driver
