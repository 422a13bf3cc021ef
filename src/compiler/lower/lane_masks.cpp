#include "compiler/lower/lane_masks.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// Whether the mask names only lanes that have answered a vote within one arm.
bool staysInArm(const Value* mask, function_ref<bool(const BasicBlock*)> isInOneArm,
                SmallPtrSetImpl<const Value*>& assumed) {
  const auto* instruction = dyn_cast<Instruction>(mask);
  if (instruction == nullptr) {
    const auto* constant = dyn_cast<Constant>(mask);
    return constant != nullptr && (constant->isNullValue() || isa<UndefValue>(constant));
  }
  if (!isInOneArm(instruction->getParent())) return false;
  if (primitiveOf(*mask) == Primitive::ActiveMask || primitiveOf(*mask) == Primitive::Ballot)
    return true;

  constexpr unsigned deepest = 8;
  if (assumed.contains(mask)) return true;
  if (assumed.size() == deepest) return false;
  assumed.insert(mask);
  const auto stays = [&](const Value* part) { return staysInArm(part, isInOneArm, assumed); };
  bool result = false;
  if (instruction->getOpcode() == Instruction::And) {
    result = any_of(instruction->operand_values(), stays);
  } else if (isa<PHINode, SelectInst>(instruction)) {
    result = all_of(drop_begin(instruction->operand_values(), isa<PHINode>(mask) ? 0 : 1), stays);
  }
  assumed.erase(mask);
  return result;
}

/// Whether `rest` is some of the lanes that `part` lacks.
bool excludes(const Value* rest, const Value* part) {
  using namespace PatternMatch;
  const auto complement = m_Not(m_Specific(part));
  return match(rest, complement) || match(rest, m_c_And(complement, m_Value()));
}

}  // namespace

bool mayShareMask(const CallInst& first, const CallInst& second,
                  function_ref<bool(const BasicBlock*)> isInOneArm) {
  const Value* one = first.getArgOperand(0);
  const Value* other = second.getArgOperand(0);
  if (one == other) return true;
  if (isa<ConstantInt>(one) && isa<ConstantInt>(other)) return false;
  SmallPtrSet<const Value*, 8> assumed;
  return !staysInArm(one, isInOneArm, assumed) && !staysInArm(other, isInOneArm, assumed) &&
         !excludes(one, other) && !excludes(other, one);
}

}  // namespace smelt::lower
