#include "compiler/lower/make_reducible.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/CycleInfo.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/variables.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// Outer cycles come first, since mending one changes those inside it.
const Cycle* findIrreducible(const CycleInfo& cycles) {
  for (const Cycle* outermost : cycles.toplevel_cycles()) {
    for (const Cycle* cycle : depth_first(outermost)) {
      if (!cycle->isReducible()) return cycle;
    }
  }
  return nullptr;
}

void addHeader(const Cycle& cycle, Variables& variables) {
  Function& function = *cycle.getHeader()->getParent();
  LLVMContext& context = function.getContext();
  AllocaInst* chosen = variables.create("entry");
  BasicBlock* header = BasicBlock::Create(context, "choose", &function);
  IRBuilder<> builder(header);
  SwitchInst* choice =
      builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), chosen), header);

  for (const auto [index, entry] : enumerate(cycle.getEntries())) {
    // The cycle keeps its inner edges, but for those that close it.
    const bool closes = entry == cycle.getHeader();
    const SmallSetVector<BasicBlock*, 4> sources(from_range, predecessors(entry));
    for (BasicBlock* source : sources) {
      if (!closes && cycle.contains(source)) continue;
      builder.SetInsertPoint(BasicBlock::Create(context, "enter", &function));
      source->getTerminator()->replaceSuccessorWith(entry, builder.GetInsertBlock());
      builder.CreateStore(builder.getInt32(index), chosen);
      builder.CreateBr(header);
    }
    if (closes) {
      choice->setDefaultDest(entry);
    } else {
      choice->addCase(builder.getInt32(index), entry);
    }
  }
}

}  // namespace

void makeReducible(Function& function, Context& context) {
  CycleInfo cycles;
  cycles.compute(function);
  if (findIrreducible(cycles) == nullptr) return;
  Variables variables(function);
  while (const Cycle* cycle = findIrreducible(cycles)) {
    addHeader(*cycle, variables);
    cycles.clear();
    cycles.compute(function);
  }
  variables.restoreSsa();
}

}  // namespace smelt::lower
