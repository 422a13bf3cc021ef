#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Passes a device function's variable arguments in a buffer, as NVPTX does, so that it can be
/// inlined.
void expandVariadics(llvm::Module& module, Context& context);

}  // namespace smelt::lower
