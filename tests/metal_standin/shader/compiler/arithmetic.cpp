#include <cmath>

#include <llvm/IR/IntrinsicInst.h>

#include "shader/compiler/passes.h"

namespace standin::shader::compiler {
namespace {

using namespace llvm;

Constant* garbage(Type* type) {
  return ConstantInt::get(type, APInt::getSplat(type->getScalarSizeInBits(), APInt(8, 0x5b)));
}

void replace(Instruction& old, Value* value) {
  old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

void checkOverflow(Instruction& operation, Intrinsic::ID checked) {
  if (!operation.hasNoSignedWrap()) return;
  IRBuilder<> builder(&operation);
  Value* result =
      builder.CreateBinaryIntrinsic(checked, operation.getOperand(0), operation.getOperand(1));
  faultIf(builder.CreateExtractValue(result, 1), operation, "signed overflow is undefined");
}

void checkSignedDivision(Instruction& operation) {
  IRBuilder<> builder(&operation);
  Value* left = operation.getOperand(0);
  Value* right = operation.getOperand(1);
  if (operation.getOpcode() == Instruction::SRem) {
    faultIf(builder.CreateIsNeg(builder.CreateOr(left, right)), operation,
            "% of a negative operand is undefined");
    return;
  }
  Type* type = operation.getType();
  Constant* least = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
  faultIf(builder.CreateAnd(builder.CreateICmpEQ(left, least),
                            builder.CreateICmpEQ(right, Constant::getAllOnesValue(type))),
          operation, "signed overflow is undefined");
}

// Division by zero gives an unspecified value, and no trap.
void guardDivisor(BinaryOperator& operation) {
  IRBuilder<> builder(&operation);
  Type* type = operation.getType();
  Value* isZero = builder.CreateIsNull(operation.getOperand(1));
  Value* divisor = builder.CreateSelect(isZero, ConstantInt::get(type, 1), operation.getOperand(1));
  Value* result = builder.CreateBinOp(operation.getOpcode(), operation.getOperand(0), divisor);
  replace(operation, builder.CreateSelect(isZero, garbage(type), result));
}

// NaN becomes 0. Nothing is promised of a value that is out of range.
void guardConversion(CastInst& conversion) {
  IRBuilder<> builder(&conversion);
  Type* type = conversion.getType();
  Type* real = type->getWithNewType(builder.getFloatTy());
  Value* value = builder.CreateFPExt(conversion.getOperand(0), real);
  const bool isSigned = isa<FPToSIInst>(conversion);
  const double end = std::ldexp(1.0, static_cast<int>(type->getScalarSizeInBits()) - isSigned);
  Value* whole = builder.CreateUnaryIntrinsic(Intrinsic::trunc, value);
  Value* fits =
      builder.CreateAnd(builder.CreateFCmpOGE(whole, ConstantFP::get(real, isSigned ? -end : 0)),
                        builder.CreateFCmpOLT(whole, ConstantFP::get(real, end)));
  Value* otherwise = builder.CreateSelect(builder.CreateFCmpUNO(value, value),
                                          Constant::getNullValue(type), garbage(type));
  replace(conversion,
          builder.CreateSelect(fits, builder.CreateCast(conversion.getOpcode(), value, type),
                               otherwise));
}

// What may be fused is fused, whatever the host's processor prefers.
void fuse(Instruction& instruction) {
  auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr || call->getIntrinsicID() != Intrinsic::fmuladd) return;
  call->setCalledFunction(
      Intrinsic::getOrInsertDeclaration(call->getModule(), Intrinsic::fma, call->getType()));
}

}  // namespace

void checkArithmetic(Module& module) {
  for (Instruction* instruction : instructionsOf(module)) {
    switch (instruction->getOpcode()) {
      case Instruction::Add:
        checkOverflow(*instruction, Intrinsic::sadd_with_overflow);
        break;
      case Instruction::Sub:
        checkOverflow(*instruction, Intrinsic::ssub_with_overflow);
        break;
      case Instruction::Mul:
        checkOverflow(*instruction, Intrinsic::smul_with_overflow);
        break;
      case Instruction::SDiv:
      case Instruction::SRem:
        checkSignedDivision(*instruction);
        break;
      default:
        break;
    }
  }
}

void hardenArithmetic(Module& module) {
  for (Instruction* instruction : instructionsOf(module)) {
    switch (instruction->getOpcode()) {
      case Instruction::SDiv:
      case Instruction::SRem:
      case Instruction::UDiv:
      case Instruction::URem:
        guardDivisor(cast<BinaryOperator>(*instruction));
        break;
      case Instruction::FPToSI:
      case Instruction::FPToUI:
        guardConversion(cast<CastInst>(*instruction));
        break;
      default:
        fuse(*instruction);
    }
  }
}

}  // namespace standin::shader::compiler
