#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// For MoltenVK: leaves only loads and stores of device memory that move a byte, a 32-bit integer
/// or a vector. SPIRV-Cross prints no `may_alias`, so Apple's compiler takes scalars of different
/// types never to share an address. Bytes and vectors it takes to alias anything.
void accessAsWords(llvm::Function& function, Context& context);

}  // namespace smelt::lower
