#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Old CUDA passes values within a warp with no more than `volatile` or __threadfence_block, and
/// relies on lockstep. This makes the lanes converge at each such fence, and around volatile
/// accesses: those to shared memory, and those to global memory if there are both loads and stores.
void markVolatileSharing(llvm::Function& function, Context& context);

}  // namespace smelt::lower
