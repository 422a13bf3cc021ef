#include "compiler/lower/variables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool isReadAfter(AllocaInst& variable, BasicBlock& start) {
  SmallDenseMap<BasicBlock*, Instruction*> firstAccesses;
  for (User* user : variable.users()) {
    auto* access = cast<Instruction>(user);
    Instruction*& first = firstAccesses[access->getParent()];
    if (first == nullptr || access->comesBefore(first)) first = access;
  }
  SmallSetVector<BasicBlock*, 16> reached(from_range, successors(&start));
  for (size_t i = 0; i < reached.size(); ++i) {
    const Instruction* first = firstAccesses.lookup(reached[i]);
    if (isa_and_nonnull<LoadInst>(first)) return true;
    if (first == nullptr) reached.insert_range(successors(reached[i]));
  }
  return false;
}

}  // namespace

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

SmallVector<AllocaInst*> Variables::liveAfter(BasicBlock& block) const {
  SmallVector<AllocaInst*> live(variables_);
  erase_if(live, [&](AllocaInst* variable) { return !isReadAfter(*variable, block); });
  return live;
}

void Variables::restoreSsa() {
  DominatorTree dominators(function_);
  PromoteMemToReg(std::exchange(variables_, {}), dominators);
}

}  // namespace smelt::lower
