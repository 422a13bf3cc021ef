// What an nvcc command line asks for.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/frontend.h"

namespace smelt::driver {

using Words = std::vector<std::string>;

enum class Goal : uint8_t {
  Program,
  Archive,
  Objects,
  Modules,
  DeviceLink,
  Preprocessed,
  DependencyRules,
  Listing,
  Help,
  Version,
  Architectures,
};

/// Which generated code --emit shows.
enum class Listing : uint8_t { Msl, SpirV, Llvm };

/// A file, a library or a linker flag. Their order matters to the linker.
struct Input {
  enum class Kind : uint8_t { File, Library, LinkerFlag };

  Kind kind = Kind::File;
  std::string text;
  std::optional<Language> language;  ///< Set if this is a source file.
};

/// The rules for make that the -M family asks for.
struct RuleOptions {
  bool whileCompiling = false;
  bool systemHeaders = true;
  bool emptyRuleForEachHeader = false;
  std::string file;
  std::string target;
};

struct Options {
  Words words;  ///< The whole command line, with option files expanded.
  Goal goal = Goal::Program;
  Listing listing = Listing::Msl;
  std::string moduleSuffix;  ///< Of the files that Goal::Modules writes.
  std::vector<Input> inputs;
  std::optional<Language> language;  ///< From -x.
  bool hip = false;  ///< Whether CUDA and C++ files are read as HIP, as .hip files always are.
  std::string output;
  std::string outputFolder;
  RuleOptions rules;

  std::string standard = "gnu++17";
  Words compileFlags;  ///< In Clang's spelling, as are the next two.
  Words hostFlags;     ///< For compiling and linking alike.
  Words cudaFlags;
  DeviceFlags device;

  Words libraryFolders;
  bool shared = false;
  bool linksRuntime = true;
  std::string archiver;

  bool keep = false;
  std::string keepFolder;
  bool verbose = false;
  bool run = false;
  Words runArguments;
};

Words splitAsShell(llvm::StringRef text);

/// Throws Failure.
Options parseCommandLine(const Words& arguments);

}  // namespace smelt::driver
