#pragma once

#include <llvm/IR/IRBuilder.h>

namespace smelt::lower {

/// Does what `operation` does with scalar doubles, in integer code and calls of src/device/fp64.
/// A floating-point result comes as its bits. Returns null for an operation that is not supported.
llvm::Value* computeOnBits(llvm::IRBuilder<>& builder, llvm::Instruction& operation);

}  // namespace smelt::lower
