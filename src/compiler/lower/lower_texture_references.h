#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Makes each texture or surface reference an ordinary variable that holds an object. The runtime
/// sets it when the reference is bound, and it is 0 until then.
void lowerTextureReferences(llvm::Module& module, Context& context);

}  // namespace smelt::lower
