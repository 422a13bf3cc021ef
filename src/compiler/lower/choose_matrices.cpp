#include "compiler/lower/choose_matrices.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/lower_synchronization.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;

void chooseMatrices(Function& function, Context& context) {
  if (!isKernel(function) || !usesPrimitive(function, Primitive::MatrixRows)) return;
  const uint32_t rows =
      needsResumableForm(function, context.target) ? 0 : context.target.matrixRows;
  for (CallInst* call : collect<CallInst>(function)) {
    if (primitiveOf(*call) == Primitive::MatrixRows)
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), rows));
  }
  for (Instruction* instruction : collectInOrder(function)) {
    if (Value* known = simplifyInstruction(instruction, function.getDataLayout()))
      instruction->replaceAllUsesWith(known);
  }
  removeUnreachableBlocks(function);

  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop* loop : to_vector(loops)) {
    simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
  }
  for (Loop* loop : loops) formLCSSARecursively(*loop, dominators, &loops, nullptr);
}

}  // namespace smelt::lower
