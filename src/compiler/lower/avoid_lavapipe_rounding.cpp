#include "compiler/lower/avoid_lavapipe_rounding.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Value* floorOf(IRBuilder<>& builder, Value* x) {
  return builder.CreateUnaryIntrinsic(Intrinsic::floor, x);
}

Value* roundToEven(IRBuilder<>& builder, Value* magnitude) {
  Value* half = ConstantFP::get(magnitude->getType(), 0.5);
  Value* below = floorOf(builder, magnitude);
  Value* excess = builder.CreateFSub(magnitude, below);
  Value* pairs = builder.CreateFMul(below, half);
  Value* isOdd = builder.CreateFCmpOLT(floorOf(builder, pairs), pairs);
  Value* isTie = builder.CreateFCmpOEQ(excess, half);
  Value* isOver = builder.CreateFCmpOLT(half, excess);
  Value* above = builder.CreateFAdd(below, ConstantFP::get(below->getType(), 1));
  return builder.CreateSelect(builder.CreateSelect(isTie, isOdd, isOver), above, below);
}

Value* rebuild(IRBuilder<>& builder, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!call.getType()->isDoubleTy() ||
      !is_contained({Intrinsic::trunc, Intrinsic::rint, Intrinsic::nearbyint, Intrinsic::roundeven},
                    id)) {
    return nullptr;
  }
  Value* x = call.getArgOperand(0);
  Value* magnitude = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  return builder.CreateCopySign(
      id == Intrinsic::trunc ? floorOf(builder, magnitude) : roundToEven(builder, magnitude), x);
}

}  // namespace

void avoidLavapipeRounding(Function& function, Context& context) {
  if (context.target.includesLavapipe) replaceEach<IntrinsicInst>(function, rebuild);
}

}  // namespace smelt::lower
