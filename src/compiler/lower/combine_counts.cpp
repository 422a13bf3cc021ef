#include "compiler/lower/combine_counts.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/expand_atomics.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool countsDown(const AtomicRMWInst& update) {
  return update.getOperation() == AtomicRMWInst::UDecWrap;
}

void makeAddition(AtomicRMWInst& count) {
  count.setOperand(1, ConstantInt::getSigned(count.getType(), countsDown(count) ? -1 : 1));
  count.setOperation(AtomicRMWInst::Add);
}

void countByWarp(AtomicRMWInst& count) {
  orderWithFences(count);
  IRBuilder<> builder(&count);
  Value* pointer = builder.CreateAddrSpaceCast(count.getPointerOperand(), builder.getPtrTy());
  replace(count, callLibrary(builder, "__smelt_count_by_warp", count.getType(),
                             {pointer, asInteger(builder, pointer), count.getValOperand(),
                              builder.getInt32(countsDown(count))}));
}

}  // namespace

void combineCounts(Function& function, Context& context) {
  SmallVector<AtomicRMWInst*> counts;
  for (Instruction* access : collectAccesses(function)) {
    auto* update = dyn_cast<AtomicRMWInst>(access);
    if (update == nullptr) continue;
    if (update->getOperation() != AtomicRMWInst::UIncWrap && !countsDown(*update)) continue;
    if (match(update->getValOperand(), PatternMatch::m_AllOnes())) {
      makeAddition(*update);
    } else if (update->getType()->isIntegerTy(32)) {
      counts.push_back(update);
    }
  }
  if (counts.empty() || !context.target.hasWarps || context.target.isCpu) return;

  const PointerSpaces pointers(function);
  erase_if(counts, [&](AtomicRMWInst* count) {
    const auto spaces = pointers.of(count->getPointerOperand());
    return spaces.size() != 1 || spaces.front() != Space::Global;
  });
  for (AtomicRMWInst* count : counts) countByWarp(*count);
}

}  // namespace smelt::lower
