#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/lower/context.h"

namespace smelt::lower {

/// Lets a GPU follow the host's pointers to managed and pinned memory. Each global access adds the
/// offset that image::MemoryMap has for its base pointer, which is looked up once. Pointers as
/// values stay the host's. All of it folds away in a pipeline that translates nothing.
void translateAddresses(llvm::Function& function, Context& context);

/// The 64 bits at `offset` in the image::MemoryMap.
llvm::Value* loadFromMemoryMap(llvm::IRBuilderBase& builder, llvm::Value* offset);

}  // namespace smelt::lower
