#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// For a target that has no double: each becomes its 64 bits, and each operation on one becomes
/// integer code or a call of the routines in src/device/fp64. No double type is left in the module.
llvm::Error lowerDoubles(llvm::Module& module, Context& context);

}  // namespace smelt::lower
