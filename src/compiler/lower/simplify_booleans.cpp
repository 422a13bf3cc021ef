#include "compiler/lower/simplify_booleans.h"

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Value* toNumber(IRBuilder<>& builder, Value* condition, Type* type, bool isSigned) {
  Constant* one = type->isIntegerTy() ? ConstantInt::getSigned(type, isSigned ? -1 : 1)
                                      : ConstantFP::get(type, isSigned ? -1 : 1);
  return builder.CreateSelect(condition, one, Constant::getNullValue(type));
}

Value* lowestBit(IRBuilder<>& builder, Value* number) {
  return builder.CreateIsNotNull(builder.CreateAnd(number, 1));
}

Value* simplify(IRBuilder<>& builder, Instruction& instruction) {
  Type* type = instruction.getType();
  if (isa<TruncInst>(instruction) && type->isIntegerTy(1)) {
    return lowestBit(builder, instruction.getOperand(0));
  }
  if (!isa<CastInst, BinaryOperator, ICmpInst>(instruction) || instruction.isBitwiseLogicOp() ||
      !instruction.getOperand(0)->getType()->isIntegerTy(1)) {
    return nullptr;
  }
  if (isa<CastInst>(instruction)) {
    return toNumber(builder, instruction.getOperand(0), type,
                    isa<SExtInst, SIToFPInst>(instruction));
  }
  auto* test = dyn_cast<ICmpInst>(&instruction);
  const bool isSigned = test != nullptr && test->isSigned();
  Value* left = toNumber(builder, instruction.getOperand(0), builder.getInt32Ty(), isSigned);
  Value* right = toNumber(builder, instruction.getOperand(1), builder.getInt32Ty(), isSigned);
  if (test != nullptr) return builder.CreateICmp(test->getPredicate(), left, right);
  return lowestBit(builder,
                   builder.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), left, right));
}

}  // namespace

void simplifyBooleans(Function& function, Context& context) { replaceEach(function, simplify); }

}  // namespace smelt::lower
