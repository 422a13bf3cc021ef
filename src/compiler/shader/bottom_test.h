// Recognises a loop that C would write as do-while.
#pragma once

#include <optional>

#include <llvm/ADT/ArrayRef.h>

#include "compiler/shader/ir.h"

namespace smelt::shader {

/// A loop whose only break is its last choice. Both lists of assignments may run in every round:
/// only the next round reads the one's variables, and only what follows the loop the other's.
struct BottomTest {
  llvm::ArrayRef<Instruction*> before;
  const Instruction* condition;
  bool leavesIfTrue;
  llvm::ArrayRef<Instruction*> onLeaving;
  llvm::ArrayRef<Instruction*> onRepeating;
};

std::optional<BottomTest> findBottomTest(const Region& loopBody);

}  // namespace smelt::shader
