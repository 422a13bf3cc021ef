#include "compiler/lower/choose_unrolling.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/lower/loop_facts.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr size_t maxUnrolledInstructions = 256;
constexpr size_t maxCopies = 4;

bool hasCheapCount(const Loop& loop, ScalarEvolution& evolution) {
  const SCEV* count = evolution.getBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute>(count) && !SCEVExprContains(count, [](const SCEV* term) {
    const auto* quotient = dyn_cast<SCEVUDivExpr>(term);
    return quotient != nullptr && !isa<SCEVConstant>(quotient->getRHS());
  });
}

size_t copiesOf(const Loop& loop) {
  size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (call != nullptr && call->isConvergent() && !call->doesNotAccessMemory()) return 1;
    }
    size += block->size();
  }
  return std::min(bit_floor(maxUnrolledInstructions / size), maxCopies);
}

}  // namespace

void chooseUnrolling(Function& function, Context& context) {
  if (!context.target.gainsByUnrolling) return;
  LoopFacts facts(function);
  for (Loop* loop : facts.loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || hasUnrollTransformation(loop) != TM_Unspecified ||
        loop->getExitingBlock() != loop->getLoopLatch() || !hasCheapCount(*loop, facts.evolution)) {
      continue;
    }
    if (const size_t copies = copiesOf(*loop); copies > 1)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
  }
}

}  // namespace smelt::lower
