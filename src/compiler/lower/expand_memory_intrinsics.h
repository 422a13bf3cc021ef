#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Turns memcpy, memmove and memset into loads and stores: in a row for a few bytes, otherwise in a
/// loop, and always as wide as the alignment allows.
void expandMemoryIntrinsics(llvm::Function& function, Context& context);

}  // namespace smelt::lower
