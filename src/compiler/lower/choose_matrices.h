#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Answers a kernel's question about the matrix hardware, and drops the code for other kinds. The
/// resumable form gets none, since its lanes need not run together.
/// Loops must be in simplified, closed form, with no switch, and stay so.
void chooseMatrices(llvm::Function& function, Context& context);

}  // namespace smelt::lower
