// The common part of the passes that replace a floating type by integers of its size.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/lower/context.h"

namespace smelt::lower {

struct FloatsAsBits {
  llvm::StringRef plural;  ///< For errors.
  bool (*isLowered)(const llvm::Type* type);
  /// The result of a scalar operation that makes or uses such a value, or the result's bits. Null
  /// if the operation is not supported. Operations that only move a value do not come here.
  llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&, llvm::Instruction&)> compute;
};

/// Afterwards no value, variable or signature in the module has such a type.
llvm::Error lowerToBits(llvm::Module& module, Context& context, const FloatsAsBits& floats);

}  // namespace smelt::lower
