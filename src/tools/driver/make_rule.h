// The rule that tells make on which files an object depends.
#pragma once

#include <string>

#include "tools/driver/options.h"

namespace smelt::driver {

std::string makeRule(const RuleOptions& options, const std::string& object,
                     const std::string& source, const Dependencies& files);

}  // namespace smelt::driver
