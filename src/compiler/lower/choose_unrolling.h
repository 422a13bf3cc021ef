#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// On a target that gains by it, marks small counted loops for LLVM to unroll, so that a thread
/// has several loads in flight. A loop with a pragma keeps it.
void chooseUnrolling(llvm::Function& function, Context& context);

}  // namespace smelt::lower
