// For --check: tells the checker how threads are ordered, and where a kernel's arrays lie. Without
// that option these do nothing.
#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Reports each barrier, and each point at which the paths around one have met again. Runs after
/// inlining and before the optimiser, while the control flow is the source's.
void instrumentBarriers(llvm::Function& function, Context& context);

/// Reports the warp operations, fences and arrays that the optimiser has left, moves the arrays
/// apart, and completes the CPU's form with the table of sites.
void finishInstrumentation(llvm::Module& module, Context& context);

}  // namespace smelt::lower
