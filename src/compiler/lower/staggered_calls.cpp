#include "compiler/lower/staggered_calls.h"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// A branch that lets only some lanes reach a call.
struct Guard {
  const BranchInst* branch;
  bool holds;  ///< Its condition, for those lanes.
  Primitive operation;
  const Value* mask;

  bool operator==(const Guard&) const = default;
};

/// Adds those of one call. A barrier has no mask.
void addGuards(const CallInst& call, const Value* mask, const Divergence& divergence,
               SmallVector<Guard>& guards) {
  for (const DomTreeNode* node = divergence.dominators().getNode(call.getParent()); node != nullptr;
       node = node->getIDom()) {
    const BasicBlock* before = node->getBlock()->getSinglePredecessor();
    if (before == nullptr || !divergence.differs(*before->getTerminator())) continue;
    const auto* branch = cast<BranchInst>(before->getTerminator());
    const Guard guard = {branch, branch->getSuccessor(0) == node->getBlock(), *primitiveOf(call),
                         mask};
    if (!is_contained(guards, guard)) guards.push_back(guard);
  }
}

SmallVector<Guard> findGuards(ArrayRef<CallInst*> calls, const Divergence& inWarp) {
  SmallVector<Guard> guards;
  for (const CallInst* call : calls) {
    if (takesLaneMask(*primitiveOf(*call)) && isa<ConstantInt>(call->getArgOperand(0)))
      addGuards(*call, call->getArgOperand(0), inWarp, guards);
  }
  return guards;
}

/// Whether `value` differs within a warp by nothing but arithmetic on the lane's number.
bool followsLane(const Value* value, const Divergence& inWarp, unsigned depth = 4) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !inWarp.differs(*instruction) || countsLanes(*value)) return true;
  return depth > 0 && isa<ICmpInst, BinaryOperator, CastInst>(value) &&
         all_of(instruction->operand_values(),
                [&](const Value* operand) { return followsLane(operand, inWarp, depth - 1); });
}

/// A test that is the same in each round would have been moved out of the loop.
bool picksOtherLanesEachRound(const Guard& guard, const Divergence::Blocks& ahead,
                              const Divergence& inWarp) {
  const auto* test = dyn_cast<ICmpInst>(guard.branch->getCondition());
  return test != nullptr && ahead.contains(test->getParent()) &&
         test->getPredicate() == (guard.holds ? ICmpInst::ICMP_EQ : ICmpInst::ICMP_NE) &&
         followsLane(test, inWarp);
}

bool excludes(const Guard& first, const Guard& second) {
  return isImpliedCondition(first.branch->getCondition(), second.branch->getCondition(),
                            first.branch->getDataLayout(), first.holds) == !second.holds;
}

bool hasBarrier(const BasicBlock* block) {
  return any_of(*block,
                [](const Instruction& each) { return primitiveOf(each) == Primitive::Barrier; });
}

}  // namespace

bool hasStaggeredCalls(ArrayRef<CallInst*> calls, const Divergence& inWarp) {
  const SmallVector<Guard> guards = findGuards(calls, inWarp);
  return any_of(guards, [&](const Guard& first) {
    const Divergence::Blocks ahead =
        reachableBefore(first.branch->getSuccessor(first.holds ? 1 : 0), hasBarrier);
    return any_of(guards, [&](const Guard& second) {
      if (second.operation != first.operation || second.mask != first.mask ||
          !ahead.contains(second.branch->getParent()))
        return false;
      return second == first ? picksOtherLanesEachRound(first, ahead, inWarp)
                             : excludes(first, second);
    });
  });
}

bool hasStaggeredBarriers(ArrayRef<CallInst*> barriers, const Divergence& inBlock) {
  SmallVector<Guard> guards;
  for (const CallInst* barrier : barriers) addGuards(*barrier, nullptr, inBlock, guards);
  return any_of(guards, [&](const Guard& guard) {
    const BasicBlock* guarded = guard.branch->getSuccessor(guard.holds ? 0 : 1);
    const auto isGuarded = [&](const BasicBlock* block) { return block == guarded; };
    return followsLane(guard.branch->getCondition(), inBlock) &&
           any_of(reachableBefore(guard.branch->getSuccessor(guard.holds ? 1 : 0), isGuarded),
                  hasBarrier);
  });
}

}  // namespace smelt::lower
