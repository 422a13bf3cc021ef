#pragma once

#include <llvm/IR/Function.h>

namespace smelt::cpu {

/// Emits the body of the helper for image::checkerName, which hands its operands to the runtime.
void emitCheckerCall(llvm::Function& helper);

}  // namespace smelt::cpu
