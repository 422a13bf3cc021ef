#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// Builds and validates the structured form of a module that has been through all lowering.
llvm::Expected<Module> build(llvm::Module& source);

}  // namespace smelt::shader
