#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Each half and bfloat16 becomes its 16 bits, and each operation on one is done in float. The
/// conversions are the hardware's, or those in src/device/support/halves.cu. Neither type is left
/// in the module.
llvm::Error lowerHalves(llvm::Module& module, Context& context);

}  // namespace smelt::lower
