#pragma once

#include <llvm/Support/Error.h>

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// Checks the types, scopes and nesting on which emitters rely. An error is a fault in Smelt.
llvm::Error validate(const Function& function);

}  // namespace smelt::shader
