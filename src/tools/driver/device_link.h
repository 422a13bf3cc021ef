// The step that joins the device code of files compiled with -rdc.
#pragma once

#include <optional>

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// Reads `objects` and the objects and static libraries among the inputs. Returns an object for the
/// host's linker, or nothing if no file's device code depends on another's. Throws Failure.
std::optional<Path> linkDeviceCode(const Options& options, const Toolkit& toolkit,
                                   std::vector<Path> objects, ScratchFolder& scratch);

}  // namespace smelt::driver
