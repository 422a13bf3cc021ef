// Finds and names a program's kernels and device variables.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "translate/program.h"

namespace clang {
struct PrintingPolicy;
}  // namespace clang

namespace smelt::translate {

/// Fills the unit's lists, in order of place, and adds its __managed__ variables to `module`.
void listSymbols(const Program& program, Unit& unit, Module& module);

/// Sets each kernel's `name` and `identifier`.
void nameKernels(Program& program);

/// The names by which the config may rename a kernel.
std::vector<std::string> kernelNames(const Program& program);

bool definesKernelTemplate(const Unit& unit, llvm::StringRef qualifiedName);

/// Prints names as source code would, and no path.
clang::PrintingPolicy printingPolicy(const clang::ASTContext& context);

/// The letters and digits of `text`, with one underscore for each run of anything else.
std::string plainName(llvm::StringRef text);

/// Adds a number if `taken` has the name in any case, as a Mac's files would.
std::string uniqueName(const std::string& name, std::set<std::string>& taken);

}  // namespace smelt::translate
