#include "compiler/lower/expand_constant_expressions.h"

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

void expandConstantExpressions(Function& function, Context& context) {
  SmallVector<Instruction*> pending = collect(function);
  while (!pending.empty()) {
    Instruction* user = pending.pop_back_val();
    for (Use& operand : user->operands()) {
      const auto* expression = dyn_cast<ConstantExpr>(operand);
      if (expression == nullptr) continue;
      Instruction* expanded = expression->getAsInstruction();
      pending.push_back(expanded);
      if (auto* phi = dyn_cast<PHINode>(user)) {
        BasicBlock* source = phi->getIncomingBlock(operand);
        expanded->insertBefore(source->getTerminator()->getIterator());
        phi->setIncomingValueForBlock(source, expanded);
      } else {
        expanded->insertBefore(user->getIterator());
        operand.set(expanded);
      }
    }
  }
}

}  // namespace smelt::lower
