// A CUDA program, parsed and compiled: what the writers of shaders and host code start from.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/frontend/parsed_source.h"
#include "image/image.h"
#include "translate/config.h"
#include "translate/model.h"

namespace clang {
class FileID;
class FunctionDecl;
class SourceLocation;
class SourceManager;
class VarDecl;
}  // namespace clang

namespace smelt::translate {

/// The compiled device code of one file, or of several that -rdc joins.
struct Module {
  std::string name;  ///< Unique in the program, and fit for a file's name.
  image::Image image;
  image::Globals managed;  ///< The initial values of its __managed__ variables.
};

/// A kernel, or one instantiation of a template. One that a header defines is in each unit that
/// uses it, perhaps with the same symbol.
struct Kernel {
  std::string symbol;       ///< Mangled, as in the module.
  std::string displayName;  ///< As the author would write it: "util::reduce<float, 256>".
  std::string name;         ///< "reduce", or what the config renames it to.
  /// "reduce_float_256": letters, digits and underscores, though perhaps a keyword. Two kernels
  /// share one only if they are the same function, which a static one of two files is not.
  std::string identifier;
  Place place;
  const clang::FunctionDecl* host = nullptr;    ///< The definition, in the host's syntax tree.
  const clang::FunctionDecl* device = nullptr;  ///< And in the device's.
  const image::Kernel* compiled = nullptr;      ///< In the unit's module.
  bool addressIsTaken = false;
  std::optional<ReadableKernel> readable;
  std::string whyCompiled;  ///< Unless it is readable, a clause such as "it calls printf".

  /// Dynamic shared memory may outgrow the chip, and the compiled form then takes that launch.
  bool keepsCompiledForm() const { return !readable || readable->usesDynamicShared; }
};

/// A __device__, __constant__ or __managed__ variable that host code may name.
struct Variable {
  std::string symbol;
  const clang::VarDecl* host = nullptr;
  bool isManaged = false;
};

/// A source file and what it includes.
struct Unit {
  std::string path;  ///< As in a Place.
  std::shared_ptr<ParsedSource> source;
  std::shared_ptr<const Module> module;  ///< Null if it has no kernel and no device variable.
  std::vector<Kernel> kernels;
  std::vector<Variable> variables;
  bool definesMain = false;
  /// If set, the lists lack something, as they do Thrust's kernels, and only an object can hold it.
  std::string whyPrecompiled;
};

/// Whether other units can use its function or variable of this mangled name.
bool defines(const Unit& unit, llvm::StringRef name);
std::vector<llvm::StringRef> undefinedNames(const Unit& unit);

/// What the program loads through the driver API.
struct ModuleFile {
  std::string source;  ///< As in a Place.
  std::string text;
};

/// At most one unit defines main. With none, the program is a library.
struct Program {
  std::string name;  ///< Of the package and its product: an identifier, and no keyword.
  Config config;
  Path root;     ///< The input's folder.
  Path toolkit;  ///< Smelt's own.
  std::vector<Unit> units;
  std::map<std::string, ModuleFile> moduleFiles;  ///< By name.
  std::set<std::string> usersFiles;  ///< All that are not the system's or Smelt's, as in a Place.
  bool hasSiblings = false;          ///< Whether the input holds other programs too.

  /// The path of a file as in a Place. One from outside the input is put under "external/".
  std::string pathOf(const Path& file) const;
  bool isUsers(const Path& file) const { return usersFiles.contains(pathOf(file)); }
  /// The user's files that the unit's host code reads, itself included.
  std::map<std::string, clang::FileID> filesOf(const Unit& unit) const;
  /// Within a macro, where that is used.
  Place placeOf(clang::SourceLocation location, const clang::SourceManager& sources) const;
};

/// What the writers fill.
struct Project {
  Files files;
  std::vector<Finding> findings;  ///< In any order; repeats are dropped.
  std::string readme;  ///< The sections that depend on the language: how to build, what is where.
};

}  // namespace smelt::translate
