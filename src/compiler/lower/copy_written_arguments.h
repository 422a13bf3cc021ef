#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Gives each thread its own copy of a struct argument that the kernel may write to. The others are
/// read in place, from the one argument block.
void copyWrittenArguments(llvm::Function& function, Context& context);

}  // namespace smelt::lower
