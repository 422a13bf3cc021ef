// Runs the front end over source files, each in a process of its own.
#pragma once

#include <vector>

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

struct Translation {
  std::string source;
  Path result;  ///< The object file or the text, in the scratch folder.
  Dependencies dependencies;
};

CompileJob makeJob(const std::string& source, Language language, const Options& options,
                   const Toolkit& toolkit);

/// Preprocesses or compiles the sources among the inputs, as the goal needs, several at a time.
/// Throws Failure.
std::vector<Translation> translate(const Options& options, const Toolkit& toolkit,
                                   ScratchFolder& scratch);

}  // namespace smelt::driver
