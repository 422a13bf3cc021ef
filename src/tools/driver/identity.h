// What build systems read from nvcc to recognise it and to find its toolkit.
#pragma once

#include <string>

#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// For --version.
std::string versionText(const Toolkit& toolkit);

/// What -v prints before the first step.
std::string settingsText(const Toolkit& toolkit);

}  // namespace smelt::driver
