// Compiles a file's device code alone, for a program to load at run time.
#pragma once

#include "compiler/frontend/frontend.h"

namespace smelt {

struct DeviceModule {
  image::Image image;
  std::string cpuObject;                       ///< Defines the table of CPU kernels.
  std::map<std::string, std::string> symbols;  ///< For each expression of `namingCode`.
  std::string interface;                       ///< As from `describeInterface`.
  Dependencies dependencies;
};

/// Text to end a source with. It instantiates each of these kernels or variables, such as `f<int>`
/// or `&f<int>`.
std::string namingCode(const std::vector<std::string>& expressions);

/// Writes its diagnostics to `messages`, and returns nothing after an error.
std::optional<DeviceModule> compileModule(const CompileJob& job, llvm::raw_ostream& messages);

}  // namespace smelt
