#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Keeps out of the optimiser's sight those double functions of the library for which the fp64 mode
/// has a cheaper form, so that approximateDoubles can still find their calls.
void deferDoubleMath(llvm::Module& module, Context& context);

/// The function's name, such as "exp", if `instruction` is such a call; otherwise empty.
llvm::StringRef deferredFunctionOf(const llvm::Instruction& instruction);

/// Makes the calls that are left calls of the library again.
void restoreDoubleMath(llvm::Module& module);

}  // namespace smelt::lower
