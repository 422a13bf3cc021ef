#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Marks every function to be inlined, so that each kernel sees all the uses of its pointers and
/// barriers, and hides from the outside all but kernels and the variables that the host may name.
void prepareInlining(llvm::Module& module, Context& context);

}  // namespace smelt::lower
