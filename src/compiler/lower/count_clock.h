#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// For a target that has no clock: each thread counts its own readings, from the time at which the
/// kernel started.
void countClock(llvm::Function& function, Context& context);

}  // namespace smelt::lower
