#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// No device has atomicInc or atomicDec, and a compare-and-swap loop takes time that grows with the
/// square of the threads that contend. A count that never wraps early becomes an addition; for any
/// other in global memory, a GPU's warp makes one attempt for all its lanes.
void combineCounts(llvm::Function& function, Context& context);

}  // namespace smelt::lower
