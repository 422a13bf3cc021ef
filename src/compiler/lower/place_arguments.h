#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Keeps the reads of the argument block that the target can make directly: those at fixed offsets
/// within its limit. The others read the block's copy in device memory.
void placeArguments(llvm::Function& function, Context& context);

}  // namespace smelt::lower
