// Prints kernels from their syntax trees, as Metal for people to read.
#pragma once

#include "translate/program.h"

namespace smelt::translate::metal {

/// For each kernel whose `whyCompiled` is empty, sets either that or `readable`. Returns the .metal
/// files and their headers, by path within the folder of shaders. A file is compiled as one text,
/// in which each `#include "PATH"`, relative to the including file, is expanded the first time.
Files printKernels(Program& program, std::vector<Finding>& findings);

}  // namespace smelt::translate::metal
