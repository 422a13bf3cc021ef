#include "compiler/lower/drop_hints.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Value* maskPointer(IRBuilder<>& builder, Value* pointer, Value* mask) {
  Value* address = builder.CreatePtrToInt(pointer, mask->getType());
  Value* excess = builder.CreateAnd(address, builder.CreateNot(mask));
  return builder.CreatePtrAdd(pointer, builder.CreateNeg(excess));
}

Value* withoutHint(IRBuilder<>& builder, IntrinsicInst& call) {
  switch (call.getIntrinsicID()) {
    case Intrinsic::ptrmask:
      return maskPointer(builder, call.getArgOperand(0), call.getArgOperand(1));
    case Intrinsic::expect:
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
      return call.getArgOperand(0);
    case Intrinsic::assume:
    case Intrinsic::donothing:
    case Intrinsic::experimental_noalias_scope_decl:
    case Intrinsic::invariant_end:
    case Intrinsic::invariant_start:
    case Intrinsic::lifetime_end:
    case Intrinsic::lifetime_start:
    case Intrinsic::prefetch:
    case Intrinsic::sideeffect:
    case Intrinsic::stackrestore:
    case Intrinsic::stacksave:
      return PoisonValue::get(builder.getPtrTy());
    default:
      return nullptr;
  }
}

}  // namespace

void dropHints(Function& function, Context& context) {
  replaceEach<IntrinsicInst>(function, withoutHint);
  for (CallInst* call : collect<CallInst>(function)) {
    if (primitiveOf(*call) == Primitive::Join) call->eraseFromParent();
  }
}

}  // namespace smelt::lower
