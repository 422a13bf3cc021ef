#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Builds a double's trunc and rint from floor, on targets that include lavapipe. Its own leave
/// numbers above 2^24 as they are, and round some halves to odd.
void avoidLavapipeRounding(llvm::Function& function, Context& context);

}  // namespace smelt::lower
