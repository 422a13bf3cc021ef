// `smelt run --capture`: a trace for Xcode's GPU profiler.
#pragma once

#include <optional>

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// Removes the option from `flags`, and returns the file that it names. Throws Failure.
std::optional<Path> takeCaptureOption(Words& flags);

/// Makes the program that this process becomes record `trace`. Throws Failure if it could not.
void requestCapture(const Path& trace, const Toolkit& toolkit);

}  // namespace smelt::driver
