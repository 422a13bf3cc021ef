// The commands that join object files.
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// `objects` stand for the sources among the inputs, in order. The file made at `output` will be
/// moved elsewhere under the same name.
Words linkCommand(const Options& options, const Toolkit& toolkit, const std::vector<Path>& objects,
                  const Path& output);

/// What smelt-link runs. CMake links CUDA targets with it, in GCC's words and with GCC's OpenMP.
Words hostLinkCommand(const Words& arguments, const Toolkit& toolkit);

Words archiveCommand(const Options& options, const Toolkit& toolkit,
                     const std::vector<Path>& objects, const Path& output);

/// The files that the linker may read for the user: objects, and libraries in the -L folders.
std::vector<Path> linkInputs(const Options& options);

}  // namespace smelt::driver
