#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Takes the count from a `#pragma unroll N` that would make a loop huge. LLVM obeys any count, but
/// keeps to a limit of its own when it is given none.
void limitUnrolling(llvm::Function& function, Context& context);

}  // namespace smelt::lower
