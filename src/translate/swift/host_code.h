// What the translator of host functions is given, and what it gives the writer of the package.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "translate/model.h"

namespace clang {
class ASTContext;
class FunctionDecl;
class VarDecl;
}  // namespace clang

namespace smelt::translate::swift {

/// A parameter or a result, as Swift sees it. It has the same bytes in both languages.
struct Value {
  std::string name;  ///< An identifier, in backticks if it needs them.
  std::string type;  ///< Without `inout`.
};

/// `Kernels.name(launch, first: ..., second: ...)`. Each parameter's name is its label.
struct Launcher {
  std::string name;
  std::vector<Value> parameters;
};

/// `Symbols.name`, a DeviceSymbol<type>.
struct Symbol {
  std::string name;
  std::string type;
};

/// The kernels and device variables of the program, in the order of the sources.
struct DeviceCode {
  struct Kernel {
    const clang::FunctionDecl* function = nullptr;
    std::string name;  ///< Its identifier. Two that share one are the same kernel, in two units.
  };

  std::vector<Kernel> kernels;
  std::vector<const clang::VarDecl*> variables;
};

struct HostCode {
  /// Swift sources, by their path within the module's folder.
  Files files;
  /// One for each of DeviceCode's, in the same order.
  std::vector<Launcher> launchers;
  std::vector<Symbol> symbols;
  /// Whether one of `files` holds the program's entry point.
  bool hasMain = false;
  /// Whether the launchers' types are public, as in a library.
  bool isPublic = false;
  /// The units in which something stays C++.
  std::set<const clang::ASTContext*> cxxUnits;
  std::vector<Finding> findings;
};

}  // namespace smelt::translate::swift
