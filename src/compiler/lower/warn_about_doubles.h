#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Warns where a literal drags float arithmetic into double.
void warnAboutDoubles(llvm::Function& function, Context& context);

}  // namespace smelt::lower
