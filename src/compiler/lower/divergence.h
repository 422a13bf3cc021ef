// Finds where the threads of a block, or of a warp, may take different paths.
#pragma once

#include <cstdint>

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Instructions.h>

namespace smelt::lower {

class PointerSpaces;

/// The function must be in loop-closed form, with no switch.
class Divergence {
 public:
  /// Block never misses a difference. Warp takes it that rows of a block are whole warps.
  enum class Scope : uint8_t { Block, Warp };
  using Blocks = llvm::SmallPtrSet<const llvm::BasicBlock*, 16>;

  /// What each side of a branch may run before the two are sure to meet.
  struct Split {
    Blocks taken;
    Blocks notTaken;
  };

  Divergence(llvm::Function& function, Scope scope);

  /// Whether some threads may run `instruction` without the others.
  [[nodiscard]] bool isPartial(const llvm::Instruction& instruction) const {
    return partial_.contains(instruction.getParent());
  }

  /// Whether the threads that compute `value` together may get different results.
  [[nodiscard]] bool differs(const llvm::Instruction& value) const {
    return divergent_.contains(&value);
  }

  [[nodiscard]] llvm::ArrayRef<Split> splits() const { return splits_; }
  [[nodiscard]] const llvm::DominatorTree& dominators() const { return dominators_; }

 private:
  [[nodiscard]] bool isSource(llvm::Instruction& instruction, const PointerSpaces& spaces) const;
  [[nodiscard]] bool hidesDifference(const llvm::Instruction& user,
                                     const llvm::Value& operand) const;
  void mark(const llvm::Instruction& instruction);
  void markPhis(const llvm::BasicBlock& block);
  void followBranch(const llvm::BranchInst& branch);

  Scope scope_;
  llvm::PostDominatorTree postDominators_;
  llvm::DominatorTree dominators_;
  llvm::SmallPtrSet<const llvm::Instruction*, 32> divergent_;
  llvm::SmallVector<const llvm::Instruction*> pending_;
  Blocks partial_;
  llvm::SmallVector<Split, 0> splits_;
};

Divergence::Blocks reachableBefore(const llvm::BasicBlock* start,
                                   llvm::function_ref<bool(const llvm::BasicBlock*)> isEnd);

/// Whether `value` is the thread's rank, or one of its indices.
bool countsLanes(const llvm::Value& value);

}  // namespace smelt::lower
