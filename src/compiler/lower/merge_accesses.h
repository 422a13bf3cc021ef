#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Joins neighbouring loads, or stores, of one basic block into accesses of two or four values,
/// where their alignment is known to allow it.
void mergeAccesses(llvm::Function& function, Context& context);

}  // namespace smelt::lower
