// The command lines that make Clang read CUDA as nvcc does.
#pragma once

#include <string>
#include <vector>

#include "compiler/frontend/frontend.h"

namespace smelt {

/// For the host side of a CUDA file, or the whole of a C or C++ file.
std::vector<std::string> hostArguments(const CompileJob& job);

std::vector<std::string> deviceArguments(const CompileJob& job);

}  // namespace smelt
