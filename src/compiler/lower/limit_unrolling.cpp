#include "compiler/lower/limit_unrolling.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t maxUnrolledOperations = uint64_t{1} << 18;
constexpr const char* countName = "llvm.loop.unroll.count";

void dropCount(Loop& loop) {
  LLVMContext& context = loop.getHeader()->getContext();
  MDNode* enable = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.enable"));
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {countName}, {enable}));
}

/// Returns how many operations the counts that are left will add to the loop.
uint64_t limit(Loop& loop) {
  uint64_t written = 0;
  for (const BasicBlock* block : loop.blocks()) written += block->size();
  uint64_t size = written;
  for (Loop* inner : loop) size += limit(*inner);
  const uint64_t count = std::max(getIntLoopAttribute(&loop, countName, 1), 1);
  if (count == 1 || size * count <= maxUnrolledOperations) return (size * count) - written;
  dropCount(loop);
  return size - written;
}

}  // namespace

void limitUnrolling(Function& function, Context& context) {
  const DominatorTree dominators(function);
  for (Loop* loop : LoopInfo(dominators)) limit(*loop);
}

}  // namespace smelt::lower
