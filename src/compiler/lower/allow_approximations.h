#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Marks the float divisions and square roots that -prec-div=false and -prec-sqrt=false leave to
/// the hardware. The device library's own stay exact, so this runs before it is linked.
void allowApproximations(llvm::Function& function, Context& context);

}  // namespace smelt::lower
