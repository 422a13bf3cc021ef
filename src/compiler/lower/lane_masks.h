// What is known of the masks of warp operations.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instructions.h>

namespace smelt::lower {

/// Whether two calls, one in each arm of a branch, may get the same mask. That they do need not
/// show in the code: each arm may work it out for itself. `isInOneArm` holds for the blocks that
/// only one of the arms runs.
bool mayShareMask(const llvm::CallInst& first, const llvm::CallInst& second,
                  llvm::function_ref<bool(const llvm::BasicBlock*)> isInOneArm);

}  // namespace smelt::lower
