#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Leaves only loads and stores of aligned scalars of 1, 2, 4 or 8 bytes, and makes every atomic
/// exchange one of integers.
llvm::Error splitAccesses(llvm::Function& function, Context& context);

}  // namespace smelt::lower
