// Takes a function out of SSA form while its blocks are rewired.
#pragma once

#include <llvm/IR/Instructions.h>

namespace smelt::lower {

class Variables {
 public:
  /// Passes through a variable each phi, and each value that outlives a block other than the entry.
  explicit Variables(llvm::Function& function);

  /// A new 32-bit variable, with no value yet.
  llvm::AllocaInst* create(const llvm::Twine& name);

  /// Those whose values at the end of `block` may be read later.
  [[nodiscard]] llvm::SmallVector<llvm::AllocaInst*> liveAfter(llvm::BasicBlock& block) const;

  /// Turns all of them back into values and phis.
  void restoreSsa();

 private:
  llvm::Function& function_;
  llvm::SmallVector<llvm::AllocaInst*> variables_;
};

}  // namespace smelt::lower
