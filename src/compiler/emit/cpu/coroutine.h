// Makes a group of threads an LLVM coroutine, so that it can stop at a barrier while the block's
// other groups catch up. LLVM splits the function there, and saves what is live.
#pragma once

#include "compiler/emit/cpu/lanes.h"

namespace smelt::cpu {

class Coroutine {
 public:
  /// Emits the prologue. The frames of a block's groups lie in the worker's scratch memory.
  Coroutine(Lanes& lanes, llvm::Value* firstRank);

  void suspend();
  void finish();

 private:
  llvm::SwitchInst* stop(bool isFinal);

  Lanes& lanes_;
  llvm::Value* handle_;
  llvm::BasicBlock* suspended_;
};

}  // namespace smelt::cpu
