#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Replaces vectors, structs and arrays by their scalars. Of a compare-and-swap, only the old
/// value is then used.
llvm::Error splitComposites(llvm::Function& function, Context& context);

}  // namespace smelt::lower
