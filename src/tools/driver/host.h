// What building for a Mac needs that building for Linux does not.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

bool targetsApple(const Options& options);

/// For a Mac, adds the flags that find its SDK, Homebrew's OpenMP and the headers that it lacks.
Options withHostFlags(Options options, const Toolkit& toolkit);

}  // namespace smelt::driver
