#pragma once

#include <llvm/Support/raw_ostream.h>

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// Writes the function as text, for people and tests.
void print(const Function& function, llvm::raw_ostream& out);

}  // namespace smelt::shader
