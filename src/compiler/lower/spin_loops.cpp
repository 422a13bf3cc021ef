#include "compiler/lower/spin_loops.h"

#include <llvm/ADT/SetVector.h>

#include "compiler/lower/checker_calls.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

template <class Predicate>
bool anyInstruction(const Loop& loop, Predicate predicate) {
  return any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, predicate); });
}

/// Drawing numbers from a counter, as a work queue does, waits for nobody.
bool drawsTicket(const Instruction& access) {
  const auto* update = dyn_cast<AtomicRMWInst>(&access);
  if (update == nullptr) return false;
  const auto* step = dyn_cast<Constant>(update->getValOperand());
  return is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::UIncWrap,
                       AtomicRMWInst::UDecWrap},
                      update->getOperation()) &&
         (step == nullptr || !step->isNullValue());
}

bool isSameEachRound(const Value* value, const Loop& loop, unsigned depth = 0) {
  constexpr unsigned maxDepth = 6;
  value = uncheckedPointer(value);
  if (loop.isLoopInvariant(value)) return true;
  const auto* instruction = cast<Instruction>(value);
  if (depth == maxDepth || isa<PHINode>(instruction) || instruction->isVolatile() ||
      instruction->isAtomic()) {
    return false;
  }
  return all_of(instruction->operands(),
                [&](const Value* operand) { return isSameEachRound(operand, loop, depth + 1); });
}

bool decidesBranch(const Instruction& access, const Loop& loop) {
  SmallSetVector<const Instruction*, 16> reached;
  reached.insert(&access);
  for (size_t i = 0; i < reached.size(); ++i) {
    if (reached[i]->isTerminator()) return true;
    for (const User* user : reached[i]->users()) {
      if (loop.contains(cast<Instruction>(user))) reached.insert(cast<Instruction>(user));
    }
  }
  return false;
}

bool polls(const Loop& loop) {
  const bool hasFence = anyInstruction(loop, IsaPred<FenceInst>);
  return anyInstruction(loop, [&](Instruction& access) {
    const bool seesOthers = access.isVolatile() || access.isAtomic() || hasFence;
    return accessedPointer(access) != nullptr && seesOthers && !drawsTicket(access) &&
           all_of(access.operands(),
                  [&](const Value* operand) { return isSameEachRound(operand, loop); }) &&
           decidesBranch(access, loop);
  });
}

bool hasBarrier(const Loop& loop) {
  return anyInstruction(
      loop, [](const Instruction& each) { return primitiveOf(each) == Primitive::Barrier; });
}

}  // namespace

SmallVector<Loop*> findSpinLoops(LoopFacts& facts) {
  SmallVector<Loop*> spinning;
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (polls(*loop) && !hasBarrier(*loop) &&
        isa<SCEVCouldNotCompute>(facts.evolution.getSymbolicMaxBackedgeTakenCount(loop))) {
      spinning.push_back(loop);
    }
  }
  return spinning;
}

}  // namespace smelt::lower
