// What build systems read from nvcc and hipconfig to recognise a toolkit and to find its parts.
#pragma once

#include <string>

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// For --version.
std::string versionText(const Toolkit& toolkit);

/// What -v prints before the first step.
std::string settingsText(const Toolkit& toolkit);

/// What hipconfig prints. Throws Failure.
std::string hipSetting(const Words& arguments, const Toolkit& toolkit);

}  // namespace smelt::driver
