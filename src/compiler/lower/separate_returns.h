#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Gives each branch to a bare return its own copy, so that a thread that returns early really
/// exits, and no barrier waits for it.
void separateReturns(llvm::Function& function, Context& context);

}  // namespace smelt::lower
