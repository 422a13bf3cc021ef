// The lowering passes, in order.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "compiler/lower/context.h"

namespace smelt::lower {

/// From Clang's output to optimised kernels that call no function of the user's, and that read
/// their parameters from the argument block.
llvm::Error lowerForAllTargets(llvm::Module& module, Context& context);

/// From there to what shader::build takes, for `context.target`.
llvm::Error lowerForTarget(llvm::Module& module, Context& context);

/// Runs one pass of either pipeline, by name.
llvm::Error runPass(llvm::StringRef name, llvm::Module& module, Context& context);

}  // namespace smelt::lower
