#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Marks as invariant the loads through a __restrict__ parameter that the kernel never writes
/// through, so that a GPU may issue them early and cache them freely.
void markReadOnly(llvm::Function& function, Context& context);

}  // namespace smelt::lower
