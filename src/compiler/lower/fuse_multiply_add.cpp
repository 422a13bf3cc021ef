#include "compiler/lower/fuse_multiply_add.h"

#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
using namespace PatternMatch;
namespace {

bool isFusableSum(const User* user) {
  const auto* sum = dyn_cast<Instruction>(user);
  return sum != nullptr && is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) &&
         sum->hasAllowContract();
}

/// A product from another block stays apart: it may have been hoisted out of a loop. So does one
/// that is needed anyway, as with nvcc.
Instruction* fusableProduct(Value* operand, const Instruction& sum) {
  auto* product = dyn_cast<Instruction>(operand);
  const bool isFusable = product != nullptr && product->getOpcode() == Instruction::FMul &&
                         product->hasAllowContract() && product->getParent() == sum.getParent() &&
                         all_of(product->users(), isFusableSum);
  return isFusable ? product : nullptr;
}

/// How many differences one negation of `factor` would serve. A constant's is free.
size_t worthOfNegating(const Value* factor) {
  if (isa<Constant>(factor)) return SIZE_MAX;
  return count_if(factor->users(), [](const User* user) {
    return match(user, m_FNeg(m_Value())) ||
           (match(user, m_FMul(m_Value(), m_Value())) && user->hasOneUse() &&
            match(user->user_back(), m_FSub(m_Value(), m_Specific(user))));
  });
}

Value* negate(IRBuilder<>& builder, Value* value) {
  Value* other = nullptr;
  Constant* factor = nullptr;
  if (!match(value, m_OneUse(m_FMul(m_Value(other), m_Constant(factor)))))
    return builder.CreateFNeg(value);
  return builder.CreateFMulFMF(other, builder.CreateFNeg(factor), cast<Instruction>(value));
}

Value* fuse(IRBuilder<>& builder, BinaryOperator& sum) {
  const bool subtracts = sum.getOpcode() == Instruction::FSub;
  if (!isFusableSum(&sum)) return nullptr;
  Instruction* left = fusableProduct(sum.getOperand(0), sum);
  Instruction* right = fusableProduct(sum.getOperand(1), sum);
  if (left == nullptr && right == nullptr) return nullptr;

  // Prefer the product that then has no use left.
  const bool takeLeft =
      right == nullptr || (left != nullptr && (left->hasOneUse() || !right->hasOneUse()));
  const Instruction* product = takeLeft ? left : right;
  std::array factors = {product->getOperand(0), product->getOperand(1)};
  Value* addend = sum.getOperand(takeLeft ? 1 : 0);
  if (subtracts && takeLeft) addend = negate(builder, addend);
  if (subtracts && !takeLeft) {
    Value*& negated = factors[worthOfNegating(factors[1]) > worthOfNegating(factors[0]) ? 1 : 0];
    negated = negate(builder, negated);
  }
  FastMathFlags flags;
  flags.setAllowContract();  // It goes on marking the user's arithmetic, as against the library's.
  builder.setFastMathFlags(flags);
  return builder.CreateIntrinsic(sum.getType(), Intrinsic::fmuladd,
                                 {factors[0], factors[1], addend});
}

}  // namespace

void fuseMultiplyAdd(Function& function, Context& context) {
  if (context.options.fuseMultiplyAdd) replaceEach<BinaryOperator>(function, fuse);
}

}  // namespace smelt::lower
