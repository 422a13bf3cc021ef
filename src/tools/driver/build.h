// Makes the files that a command line asks for.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// Returns what the sources depend on. Throws Failure, and then has written no part of any output.
Dependencies build(const Options& options, const Toolkit& toolkit);

/// Where build puts a program or a library.
Path linkedOutput(const Options& options);

}  // namespace smelt::driver
