// The files of kernels that a program loads through the driver API, and that its makefile would
// build with -ptx, -cubin or -fatbin.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "translate/program.h"

namespace smelt::translate {

/// Which of `all` the program's module files come from, by the name of the file.
std::map<std::string, const Unit*> findModuleSources(const Program& program,
                                                     const std::vector<Unit>& all);

/// Whether it has kernels, and nothing that is of use to any host code.
bool isOnlyForModule(const Unit& unit, const std::vector<Unit>& all);

/// For Metal alone. Nothing after an error.
std::optional<std::string> compileModuleFile(const Unit& unit, llvm::raw_ostream& messages);

/// What a call of cuModuleLoad, or one of its kin, will find.
Finding describeModuleLoad(const Program& program, const std::string& name, const Place& place);

}  // namespace smelt::translate
