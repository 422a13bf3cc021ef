#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Leaves on one-bit values only what a shader's bool has: and, or, xor and select.
void simplifyBooleans(llvm::Function& function, Context& context);

}  // namespace smelt::lower
