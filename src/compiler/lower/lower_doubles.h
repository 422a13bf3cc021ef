#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Turns doubles into integers and library calls, for a target that has none.
void lowerDoubles(llvm::Module& module, Context& context);

}  // namespace smelt::lower
