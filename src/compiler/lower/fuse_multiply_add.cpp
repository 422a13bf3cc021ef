#include "compiler/lower/fuse_multiply_add.h"

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// A product from another block stays apart: it may have been hoisted out of a loop.
Instruction* fusableProduct(Value* operand, const Instruction& sum) {
  auto* product = dyn_cast<Instruction>(operand);
  const bool isFusable = product != nullptr && product->getOpcode() == Instruction::FMul &&
                         product->hasAllowContract() && product->getParent() == sum.getParent();
  return isFusable ? product : nullptr;
}

Value* fuse(IRBuilder<>& builder, BinaryOperator& sum) {
  const bool subtracts = sum.getOpcode() == Instruction::FSub;
  if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract())
    return nullptr;
  Instruction* left = fusableProduct(sum.getOperand(0), sum);
  Instruction* right = fusableProduct(sum.getOperand(1), sum);
  if (left == nullptr && right == nullptr) return nullptr;

  // Prefer the product that then has no use left.
  const bool takeLeft =
      right == nullptr || (left != nullptr && (left->hasOneUse() || !right->hasOneUse()));
  const Instruction* product = takeLeft ? left : right;
  Value* factor = product->getOperand(0);
  Value* addend = sum.getOperand(takeLeft ? 1 : 0);
  if (subtracts && takeLeft) addend = builder.CreateFNeg(addend);
  if (subtracts && !takeLeft) factor = builder.CreateFNeg(factor);
  FastMathFlags flags;
  flags.setAllowContract();  // It goes on marking the user's arithmetic, as against the library's.
  builder.setFastMathFlags(flags);
  return builder.CreateIntrinsic(sum.getType(), Intrinsic::fmuladd,
                                 {factor, product->getOperand(1), addend});
}

}  // namespace

void fuseMultiplyAdd(Function& function, Context& context) {
  if (context.options.fuseMultiplyAdd) replaceEach<BinaryOperator>(function, fuse);
}

}  // namespace smelt::lower
