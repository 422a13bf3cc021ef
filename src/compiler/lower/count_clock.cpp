#include "compiler/lower/count_clock.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// At the nominal 1 GHz, about the round of a loop that polls memory. An empty loop is quicker.
constexpr uint64_t cyclesPerReading = 256;

}  // namespace

void countClock(Function& function, Context& context) {
  if (context.target.hasClock || !isKernel(function) || !usesPrimitive(function, Primitive::Clock))
    return;
  IRBuilder<> entry(&function.getEntryBlock().front());
  Type* type = entry.getInt64Ty();
  AllocaInst* time = entry.CreateAlloca(type, nullptr, "time");
  entry.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  entry.CreateStore(loadArgument(entry, type, context.factsOf(function).kernel.startTimeOffset),
                    time);
  replaceEach<CallInst>(function, [&](IRBuilder<>& builder, CallInst& call) -> Value* {
    if (primitiveOf(call) != Primitive::Clock) return nullptr;
    Value* now =
        builder.CreateAdd(builder.CreateLoad(type, time), builder.getInt64(cyclesPerReading));
    builder.CreateStore(now, time);
    return now;
  });
  DominatorTree dominators(function);
  PromoteMemToReg(time, dominators);
}

}  // namespace smelt::lower
