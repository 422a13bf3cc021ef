#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Old warp-synchronous code passes values between lanes through volatile shared memory and counts
/// on lockstep. This states that need, with a Converge before each such access and after a store.
void markVolatileSharing(llvm::Function& function, Context& context);

}  // namespace smelt::lower
