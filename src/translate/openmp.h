// OpenMP in host code. The project's compiler reads the pragmas, and support/openmp runs them.
#pragma once

#include <optional>
#include <string>

#include "translate/program.h"

namespace smelt::translate {

inline constexpr const char* openMpFlag = "-fopenmp";

bool hasOpenMpPragma(llvm::StringRef text);

/// Whether its pragmas count. A project has one set of flags, so that is so in all files or none.
bool usesOpenMp(const Program& program);

bool isOpenMpFunction(llvm::StringRef name);

/// Nothing for a call that is only a part of a construct, or is not OpenMP's.
std::optional<Finding> describeOpenMpCall(const Program& program, const std::string& name,
                                          const Place& place);

}  // namespace smelt::translate
