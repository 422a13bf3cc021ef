// LLVM rewrites `(x & ~7) + 7` as `x | 7`. The last of eight neighbouring elements then no longer
// shares a base with the others, and cannot join their vector access. This undoes that.
#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

void restoreOffsets(llvm::Function& function, Context& context);

}  // namespace smelt::lower
