// Compiles a file's device code alone, for a program to load at run time.
#pragma once

#include "compiler/frontend/frontend.h"

namespace smelt {

struct DeviceModule {
  std::optional<image::Image> image;           ///< None if it needs another file's definitions.
  std::string cpuObject;                       ///< Defines the table of CPU kernels.
  std::map<std::string, std::string> symbols;  ///< For each expression of `namingCode`.
  std::string interface;                       ///< As from `describeInterface`.
  std::string unit;                            ///< As from `writeUnit`; empty after a link.
  Dependencies dependencies;
};

/// Text to end a source with. It instantiates each of these kernels or variables, such as `f<int>`
/// or `&f<int>`.
std::string namingCode(const std::vector<std::string>& expressions);

/// These write their diagnostics to `messages`, and return nothing after an error.
std::optional<DeviceModule> compileModule(const CompileJob& job, llvm::raw_ostream& messages);

/// The units' own options decide, but the job may still forbid fused multiply-adds.
std::optional<DeviceModule> linkModule(const CompileJob& job, const DeviceUnits& units,
                                       llvm::raw_ostream& messages);

}  // namespace smelt
