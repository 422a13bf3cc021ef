#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Makes a kernel that uses cooperative matrices begin with a product whose result is known, and
/// fail if the driver spreads the elements over the lanes in another way.
void checkMatrixLayout(llvm::Function& function, Context& context);

}  // namespace smelt::lower
