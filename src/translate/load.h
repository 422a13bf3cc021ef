// Parses and compiles the input.
#pragma once

#include <vector>

#include "translate/program.h"
#include "translate/translate.h"

namespace smelt::translate {

/// One program for each main function, in order of path, without the files that have errors. The
/// names of their modules start with `modulePrefix`.
std::vector<Program> loadPrograms(const Input& input, Findings& findings,
                                  const std::string& modulePrefix = "");

}  // namespace smelt::translate
