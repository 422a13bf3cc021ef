#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Removes the intrinsics that only inform the optimiser, and spells out ptrmask, so that later
/// passes meet pointers in ordinary instructions alone.
void dropHints(llvm::Function& function, Context& context);

}  // namespace smelt::lower
