#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// On a GPU, computes threadIdx from the thread's rank in a one-dimensional workgroup, and
/// blockIdx from the workgroup's place in its slice of the grid.
void deriveIndices(llvm::Function& function, Context& context);

}  // namespace smelt::lower
