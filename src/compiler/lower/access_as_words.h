#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// For MoltenVK: makes accesses of types that Apple's compiler takes to alias one another.
void accessAsWords(llvm::Function& function, Context& context);

}  // namespace smelt::lower
