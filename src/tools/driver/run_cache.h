// Keeps the programs that `smelt run` builds.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// Builds the program unless the cache holds it, then replaces this process with it.
/// Throws Failure.
[[noreturn]] void runCached(Options options, const Toolkit& toolkit, const Words& arguments);

}  // namespace smelt::driver
