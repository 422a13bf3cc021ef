// Copies into a project as much of the runtime as the program uses.
#pragma once

#include <string>
#include <vector>

#include "translate/program.h"

namespace smelt::translate {

/// A target of C++20 and Objective-C++, with its public headers in include/.
inline constexpr const char* runtimeFolder = "Sources/SmeltRuntime";

/// Adds the runtime to `project`, whose host code must be there already: what is taken depends on
/// the functions that the program and the project's sources name. Returns the entry for `targets:`
/// in Package.swift, which must say `cxxLanguageStandard: .gnucxx20`.
std::string vendorRuntime(const Program& program, Project& project);

/// The files under a folder of Smelt's own sources, such as "translate/swift/support".
Files readToolkitSources(const Program& program, const Path& folder);

}  // namespace smelt::translate
