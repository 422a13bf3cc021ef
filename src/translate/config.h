// The settings of a translation, as a TOML file gives them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/device_compiler.h"

namespace smelt::translate {

using Path = std::filesystem::path;

struct Config {
  std::vector<Path> includePaths;    ///< Absolute.
  std::vector<std::string> defines;  ///< Each as NAME or NAME=VALUE.
  std::vector<std::string> exclude;  ///< Patterns of paths within the input.
  std::vector<std::string> flags;    ///< More of nvcc's options, for every file.
  std::string module;                ///< Empty to name it after the input.
  /// New names of kernels, by the author's name with its namespaces and no template arguments.
  std::map<std::string, std::string> renames;
  std::vector<std::string> instantiations;  ///< Such as "scale<float>".
  std::optional<Fp64Mode> fp64;
  bool readableKernels = true;  ///< If false, every kernel comes from the compiler.
};

/// Paths in the file are relative to its folder. Throws Failure, naming the line.
Config readConfig(const Path& file);

/// "; did you mean 'WORD'?", or nothing if no word is known.
std::string suggestNearest(const std::string& word, const std::vector<std::string>& known);

}  // namespace smelt::translate
