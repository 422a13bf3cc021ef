#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Fuses a multiplication into the addition that uses it, where both allow that, as nvcc does. The
/// emitters then forbid every other rewriting of floating-point code, which drivers would do
/// freely.
void fuseMultiplyAdd(llvm::Function& function, Context& context);

}  // namespace smelt::lower
