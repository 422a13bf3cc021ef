// Finds the input's source files, and how each is compiled.
#pragma once

#include <vector>

#include "compiler/frontend/frontend.h"
#include "translate/translate.h"

namespace smelt::translate {

/// The folder to which places are relative.
Path rootOf(const Input& input);

struct Jobs {
  /// In order of path. All paths in them are absolute, and each flag is one word.
  std::vector<CompileJob> all;
  /// Nothing says whether the program is built with OpenMP, so its pragmas must tell.
  bool mayNeedOpenMp = false;
};

Jobs findJobs(const Input& input, Findings& findings);

void enableOpenMp(Jobs& jobs);

}  // namespace smelt::translate
