#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Gives a shift by the whole width or more NVIDIA's result: every bit is shifted out.
void guardShifts(llvm::Function& function, Context& context);

}  // namespace smelt::lower
