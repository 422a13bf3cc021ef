// Kernels apart from any program, for the driver API to load. Programs treat PTX as a string, so
// this is text.
#pragma once

#include <map>
#include <string>

#include "image/image.h"

namespace smelt::image {

inline constexpr uint32_t moduleFormatVersion = 1;

/// The array of CpuKernel that the compiler makes, and ModuleFile::cpuLibrary exports.
inline constexpr const char* cpuKernelTableName = "__smelt_cpu_kernels";

struct ModuleFile {
  std::string image;       ///< An encoded Image; empty if it needs another module's definitions.
  std::string cpuLibrary;  ///< A shared library for the machine that compiled it.
  /// The symbol of each kernel or variable that was asked for by an expression, such as `f<int>`.
  std::map<std::string, std::string> symbols;
  std::string unit;  ///< The device IR, from which a link at run time starts.

  bool operator==(const ModuleFile&) const = default;
};

std::string printModule(const ModuleFile& module);

/// Whether `text` begins as a module does. It reads no further than the first difference.
bool isModule(const char* text);

/// Reads up to the module's last line, or a zero byte. Throws FormatError.
ModuleFile parseModule(const char* text);

}  // namespace smelt::image
