#include "compiler/lower/variables.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;

Variables::Variables(Function& function) : function_(function) {
  for (PHINode* phi : collect<PHINode>(function)) variables_.push_back(DemotePHIToStack(phi));
  for (Instruction* value : collect(function)) {
    if (!value->getParent()->isEntryBlock() && value->isUsedOutsideOfBlock(value->getParent())) {
      variables_.push_back(DemoteRegToStack(*value));
    }
  }
  erase(variables_, nullptr);
}

AllocaInst* Variables::create(const Twine& name) {
  IRBuilder<> builder(&function_.getEntryBlock().front());
  return variables_.emplace_back(builder.CreateAlloca(builder.getInt32Ty(), nullptr, name));
}

void Variables::restoreSsa() {
  DominatorTree dominators(function_);
  PromoteMemToReg(std::exchange(variables_, {}), dominators);
}

}  // namespace smelt::lower
