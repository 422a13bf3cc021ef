#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Turns constant expressions into instructions, so that later passes meet each operation in one
/// form.
void expandConstantExpressions(llvm::Function& function, Context& context);

}  // namespace smelt::lower
