#include "compiler/lower/restore_offsets.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
using namespace PatternMatch;
namespace {

/// An instruction before `place` that clears exactly the `bits` of `value`.
Value* findCleared(Value* value, const APInt& bits, const Instruction& place,
                   const DominatorTree& dominators) {
  for (User* user : value->users()) {
    const APInt* mask = nullptr;
    if (match(user, m_And(m_Specific(value), m_APInt(mask))) && !mask->intersects(bits) &&
        dominators.dominates(user, &place) &&
        MaskedValueIsZero(value, ~(*mask | bits), place.getDataLayout())) {
      return user;
    }
  }
  return nullptr;
}

}  // namespace

void restoreOffsets(Function& function, Context& context) {
  const DominatorTree dominators(function);
  for (PossiblyDisjointInst* sum : collect<PossiblyDisjointInst>(function)) {
    Value* value = sum->getOperand(0);
    const APInt* bits = nullptr;
    if (sum->isDisjoint() || !isa<Instruction>(value) || !match(sum->getOperand(1), m_APInt(bits)))
      continue;
    if (Value* base = findCleared(value, *bits, *sum, dominators)) {
      sum->setOperand(0, base);
      sum->setIsDisjoint(true);
    }
  }
}

}  // namespace smelt::lower
