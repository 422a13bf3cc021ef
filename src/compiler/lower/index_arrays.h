#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Makes each offset into shared or local memory count values of the type accessed, and gives each
/// local array that type. Every access gets an address instruction of its own.
void indexArrays(llvm::Function& function, Context& context);

/// For a 32-bit count of bytes that the program works out itself. Its products may drop high bits
/// on purpose, and then `indexArrays` must not undo them.
void keepWrappingProducts(llvm::Value& offset);

}  // namespace smelt::lower
