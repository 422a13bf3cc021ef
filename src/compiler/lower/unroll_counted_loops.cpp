#include "compiler/lower/unroll_counted_loops.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/lower/loop_facts.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr size_t maxUnrolledInstructions = 256;
constexpr size_t maxCopies = 4;

bool hasCheapCount(const Loop& loop, ScalarEvolution& evolution) {
  const SCEV* count = evolution.getBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute, SCEVConstant>(count) &&
         !SCEVExprContains(count, [](const SCEV* term) {
           const auto* quotient = dyn_cast<SCEVUDivExpr>(term);
           return quotient != nullptr && !isa<SCEVConstant>(quotient->getRHS());
         });
}

size_t copiesOf(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (synchronizes(instruction) ||
          (call != nullptr && call->isConvergent() && !call->doesNotAccessMemory()))
        return 1;
    }
    size += block->size();
  }
  return std::min(bit_floor(maxUnrolledInstructions / size), maxCopies);
}

void unroll(Loop& loop, unsigned copies, LoopFacts& facts) {
  Function& function = *loop.getHeader()->getParent();
  const TargetTransformInfo costs(function.getDataLayout());
  // A remainder that stayed a loop would be unrolled again by NVIDIA's driver, whatever it is told.
  const UnrollLoopOptions options = {
      .Count = copies, .Runtime = true, .AllowExpensiveTripCount = true, .UnrollRemainder = true};
  UnrollLoop(&loop, options, &facts.loops, &facts.evolution, &facts.dominators, &facts.assumptions,
             &costs, /*ORE=*/nullptr, /*PreserveLCSSA=*/true);
}

}  // namespace

void unrollCountedLoops(Function& function, Context& context) {
  if (!context.target.gainsByUnrolling) return;
  LoopFacts facts(function);
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->isLoopSimplifyForm() ||
        !loop->isLCSSAForm(facts.dominators) || hasUnrollTransformation(loop) != TM_Unspecified ||
        loop->getExitingBlock() != loop->getLoopLatch() || !hasCheapCount(*loop, facts.evolution)) {
      continue;
    }
    if (const size_t copies = copiesOf(*loop); copies > 1) unroll(*loop, copies, facts);
  }
}

}  // namespace smelt::lower
