#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// On a target that gains by it, unrolls small loops whose count is known only at run time, so
/// that a thread has several loads in flight. A loop with a pragma keeps it, and one with a
/// constant count is left to the driver, which knows how many registers are free.
void unrollCountedLoops(llvm::Function& function, Context& context);

}  // namespace smelt::lower
