#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Ends a thread by returning, both where it asks to exit and where control should never arrive.
/// No shading language has a trap that is safe to execute.
void lowerExits(llvm::Function& function, Context& context);

}  // namespace smelt::lower
