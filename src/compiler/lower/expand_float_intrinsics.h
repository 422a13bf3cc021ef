#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Spells out the floating-point intrinsics and comparisons that shading languages lack or leave
/// loose. The comparisons that stay are ==, !=, <, <= and the test of one value for NaN.
void expandFloatIntrinsics(llvm::Function& function, Context& context);

}  // namespace smelt::lower
