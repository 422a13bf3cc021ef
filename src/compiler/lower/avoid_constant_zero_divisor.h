#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Multiplies by infinity instead of dividing by a constant zero, which is the same, and which
/// lavapipe does not take for undefined.
void avoidConstantZeroDivisor(llvm::Function& function, Context& context);

}  // namespace smelt::lower
