// An unrolled loop that builds a mask has `bit << i`, `bit << (i + 1)` and so on. Written as
// `(bit << 1) << i`, they need no sums, and share one amount.
#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

void factorShifts(llvm::Function& function, Context& context);

}  // namespace smelt::lower
