// Parses and compiles the input.
#pragma once

#include <vector>

#include "translate/program.h"
#include "translate/translate.h"

namespace smelt::translate {

/// One program for each main function, in order of path, without the files that have errors.
std::vector<Program> loadPrograms(const Input& input, Findings& findings);

}  // namespace smelt::translate
