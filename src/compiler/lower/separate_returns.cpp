#include "compiler/lower/separate_returns.h"

#include <llvm/IR/CFG.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

void separateReturns(Function& function, Context& context) {
  if (!isKernel(function)) return;
  for (ReturnInst* exit : collect<ReturnInst>(function)) {
    BasicBlock* shared = exit->getParent();
    if (&shared->front() != exit || shared->isEntryBlock()) continue;
    while (shared->getUniquePredecessor() == nullptr) {
      BasicBlock* own = BasicBlock::Create(function.getContext(), "return", &function, shared);
      exit->clone()->insertInto(own, own->end());
      (*pred_begin(shared))->getTerminator()->replaceSuccessorWith(shared, own);
    }
  }
}

}  // namespace smelt::lower
