#include "compiler/lower/divergence.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/checker_calls.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/pointer_spaces.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr unsigned warpShift = 5;

Divergence::Split splitBefore(const BranchInst& branch,
                              function_ref<bool(const BasicBlock*)> isEnd) {
  return {.taken = reachableBefore(branch.getSuccessor(0), isEnd),
          .notTaken = reachableBefore(branch.getSuccessor(1), isEnd)};
}

/// Whether the instruction gives one result for 32 consecutive numbers from a multiple of 32.
bool ignoresLane(const Instruction& user) {
  using namespace PatternMatch;
  const APInt* constant = nullptr;
  if (user.getNumOperands() != 2 || !match(user.getOperand(1), m_APInt(constant))) return false;
  if (user.getOpcode() == Instruction::LShr) return constant->uge(warpShift);
  if (const auto* test = dyn_cast<ICmpInst>(&user)) {
    if (ICmpInst::isLT(test->getPredicate())) return constant->countr_zero() >= warpShift;
    return ICmpInst::isGT(test->getPredicate()) && constant->countr_one() >= warpShift;
  }
  return (user.getOpcode() == Instruction::And || user.getOpcode() == Instruction::UDiv) &&
         constant->countr_zero() >= warpShift;
}

}  // namespace

Divergence::Blocks reachableBefore(const BasicBlock* start,
                                   function_ref<bool(const BasicBlock*)> isEnd) {
  Divergence::Blocks reached;
  SmallVector<const BasicBlock*> pending = {start};
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (!isEnd(block) && reached.insert(block).second) append_range(pending, successors(block));
  }
  return reached;
}

bool countsLanes(const Value& value) {
  return primitiveOf(value) == Primitive::ThreadRank ||
         primitiveOf(value) == Primitive::ThreadIndex;
}

Divergence::Divergence(Function& function, Scope scope)
    : scope_(scope), postDominators_(function), dominators_(function) {
  const PointerSpaces spaces(function);
  for (Instruction& instruction : instructions(function)) {
    if (isSource(instruction, spaces)) mark(instruction);
  }
  while (!pending_.empty()) {
    const Instruction* instruction = pending_.pop_back_val();
    if (const auto* branch = dyn_cast<BranchInst>(instruction)) followBranch(*branch);
    for (const User* user : instruction->users()) {
      if (!hidesDifference(*cast<Instruction>(user), *instruction)) mark(*cast<Instruction>(user));
    }
  }
}

bool Divergence::isSource(Instruction& instruction, const PointerSpaces& spaces) const {
  if (const std::optional<Primitive> primitive = primitiveOf(instruction)) {
    if (primitive == Primitive::ThreadIndex) {
      return scope_ == Scope::Block || constantOperand(cast<CallInst>(instruction), 0) == 0;
    }
    return primitive == Primitive::ThreadRank || primitive == Primitive::Clock ||
           (scope_ == Scope::Block && isWarpOperation(*primitive));
  }
  if (instruction.isAtomic() || instruction.isVolatile()) return true;
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load != nullptr && is_contained(spaces.of(load->getPointerOperand()), Space::Local);
}

bool Divergence::hidesDifference(const Instruction& user, const Value& operand) const {
  // The checker is told the thread, but judges an access by its address.
  if (const auto site = siteOf(user))
    return site->event != image::CheckEvent::Allocate && countsLanes(operand);
  if (scope_ == Scope::Block) return false;
  if (primitiveOf(user) == Primitive::Ballot) return user.getOperand(0) != &operand;
  if (primitiveOf(user) == Primitive::Shuffle) return user.getOperand(2) != &operand;
  return countsLanes(operand) && ignoresLane(user);
}

void Divergence::mark(const Instruction& instruction) {
  if (divergent_.insert(&instruction).second) pending_.push_back(&instruction);
}

void Divergence::markPhis(const BasicBlock& block) {
  for (const PHINode& phi : block.phis()) mark(phi);
}

void Divergence::followBranch(const BranchInst& branch) {
  const BasicBlock* start = branch.getParent();
  const BasicBlock* meeting = postDominators_.getNode(start)->getIDom()->getBlock();
  Split split = splitBefore(branch, [&](const BasicBlock* block) { return block == meeting; });
  if (meeting != nullptr) markPhis(*meeting);
  // If the branch can come round again, threads reach what follows after different numbers of
  // rounds. The headers of the loops around it are entered by those of one round only.
  const bool repeats = split.taken.contains(start) || split.notTaken.contains(start);
  for (const Blocks* side : {&split.taken, &split.notTaken}) {
    for (const BasicBlock* block : *side) {
      partial_.insert(block);
      const bool isJoin = split.taken.contains(block) && split.notTaken.contains(block);
      if ((isJoin || repeats) && !dominators_.dominates(block, start)) markPhis(*block);
    }
  }
  splits_.push_back(std::move(split));
  if (!repeats) return;
  // Over all rounds each side may run the other's blocks too, so the arms show only within one.
  splits_.push_back(splitBefore(branch, [&](const BasicBlock* block) {
    return block == meeting || dominators_.dominates(block, start);
  }));
}

}  // namespace smelt::lower
