// Finds the input's source files, and how each is compiled.
#pragma once

#include <vector>

#include "compiler/frontend/frontend.h"
#include "translate/translate.h"

namespace smelt::translate {

/// The folder to which places are relative.
Path rootOf(const Input& input);

/// In order of path. All paths in them are absolute, and each flag is one word.
std::vector<CompileJob> findJobs(const Input& input, Findings& findings);

}  // namespace smelt::translate
