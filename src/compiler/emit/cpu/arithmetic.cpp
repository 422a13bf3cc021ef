#include "compiler/emit/cpu/arithmetic.h"

namespace smelt::cpu {
namespace {

using namespace llvm;
using shader::Op;

/// Processors have no vector division of integers, but a double holds a 32-bit quotient exactly.
Value* divideAsDoubles(IRBuilder<>& builder, bool isSigned, Value* dividend, Value* divisor) {
  Type* type = dividend->getType();
  Type* real = type->getWithNewType(builder.getDoubleTy());
  const auto widen = [&](Value* value) {
    return builder.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, value, real);
  };
  Value* numerator = widen(dividend);
  Value* quotient = builder.CreateFDiv(numerator, widen(divisor));
  return builder.CreateFreeze(
      builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, quotient, type));
}

/// As on NVIDIA's GPUs, a quotient by zero has all bits set.
Value* divide(IRBuilder<>& builder, bool isSigned, Value* dividend, Value* divisor) {
  Type* type = dividend->getType();
  Value* allOnes = Constant::getAllOnesValue(type);
  Value* isZero = builder.CreateIsNull(divisor);
  if (type->isVectorTy() && type->getScalarSizeInBits() <= 32 && !isa<Constant>(divisor)) {
    return builder.CreateSelect(isZero, allOnes,
                                divideAsDoubles(builder, isSigned, dividend, divisor));
  }
  Value* one = ConstantInt::get(type, 1);
  Value* safe = builder.CreateSelect(isZero, one, divisor);
  if (!isSigned) return builder.CreateSelect(isZero, allOnes, builder.CreateUDiv(dividend, safe));
  Value* negates = builder.CreateICmpEQ(divisor, allOnes);
  Value* quotient = builder.CreateSDiv(dividend, builder.CreateSelect(negates, one, safe));
  return builder.CreateSelect(isZero, allOnes,
                              builder.CreateSelect(negates, builder.CreateNeg(dividend), quotient));
}

Value* emitBinary(IRBuilder<>& builder, Op op, Value* left, Value* right) {
  const auto intrinsic = [&](Intrinsic::ID id) {
    return builder.CreateBinaryIntrinsic(id, left, right);
  };
  const auto count = [&] {
    return builder.CreateAnd(right, left->getType()->getScalarSizeInBits() - 1);
  };
  switch (op) {
    case Op::Add:
      return builder.CreateAdd(left, right);
    case Op::Sub:
      return builder.CreateSub(left, right);
    case Op::Mul:
      return builder.CreateMul(left, right);
    case Op::UDiv:
      return divide(builder, false, left, right);
    case Op::SDiv:
      return divide(builder, true, left, right);
    case Op::URem:
      return builder.CreateSub(left, builder.CreateMul(divide(builder, false, left, right), right));
    case Op::Shl:
      return builder.CreateShl(left, count());
    case Op::LShr:
      return builder.CreateLShr(left, count());
    case Op::AShr:
      return builder.CreateAShr(left, count());
    case Op::UMin:
      return intrinsic(Intrinsic::umin);
    case Op::UMax:
      return intrinsic(Intrinsic::umax);
    case Op::SMin:
      return intrinsic(Intrinsic::smin);
    case Op::SMax:
      return intrinsic(Intrinsic::smax);
    case Op::And:
      return builder.CreateAnd(left, right);
    case Op::Or:
      return builder.CreateOr(left, right);
    case Op::Xor:
      return builder.CreateXor(left, right);
    case Op::Equal:
      return builder.CreateICmpEQ(left, right);
    case Op::NotEqual:
      return builder.CreateICmpNE(left, right);
    case Op::ULess:
      return builder.CreateICmpULT(left, right);
    case Op::ULessEqual:
      return builder.CreateICmpULE(left, right);
    case Op::SLess:
      return builder.CreateICmpSLT(left, right);
    case Op::SLessEqual:
      return builder.CreateICmpSLE(left, right);
    case Op::FAdd:
      return builder.CreateFAdd(left, right);
    case Op::FSub:
      return builder.CreateFSub(left, right);
    case Op::FMul:
      return builder.CreateFMul(left, right);
    case Op::FDiv:
      return builder.CreateFDiv(left, right);
    case Op::FMin:
      return intrinsic(Intrinsic::minimumnum);
    case Op::FMax:
      return intrinsic(Intrinsic::maximumnum);
    case Op::FEqual:
      return builder.CreateFCmpOEQ(left, right);
    case Op::FNotEqual:
      return builder.CreateFCmpUNE(left, right);
    case Op::FLess:
      return builder.CreateFCmpOLT(left, right);
    case Op::FLessEqual:
      return builder.CreateFCmpOLE(left, right);
    default:
      llvm_unreachable("not a binary operation");
  }
}

Value* emitUnary(IRBuilder<>& builder, Op op, Value* operand, Type* type) {
  const auto intrinsic = [&](Intrinsic::ID id) {
    return builder.CreateUnaryIntrinsic(id, operand);
  };
  switch (op) {
    case Op::LeadingZeros:
      return builder.CreateBinaryIntrinsic(Intrinsic::ctlz, operand, builder.getFalse());
    case Op::TrailingZeros:
      return builder.CreateBinaryIntrinsic(Intrinsic::cttz, operand, builder.getFalse());
    case Op::CountOnes:
      return intrinsic(Intrinsic::ctpop);
    case Op::ReverseBits:
      return intrinsic(Intrinsic::bitreverse);
    case Op::Sqrt:
      return intrinsic(Intrinsic::sqrt);
    case Op::Rsqrt:
      return builder.CreateFDiv(ConstantFP::get(type, 1), intrinsic(Intrinsic::sqrt));
    case Op::FNeg:
      return builder.CreateFNeg(operand);
    case Op::FAbs:
      return intrinsic(Intrinsic::fabs);
    case Op::Floor:
      return intrinsic(Intrinsic::floor);
    case Op::Ceil:
      return intrinsic(Intrinsic::ceil);
    case Op::Trunc:
      return intrinsic(Intrinsic::trunc);
    case Op::Rint:
      return intrinsic(Intrinsic::rint);
    case Op::IsNan:
      return builder.CreateFCmpUNO(operand, operand);
    case Op::Truncate:
      return builder.CreateTrunc(operand, type);
    case Op::ZeroExtend:
      return builder.CreateZExt(operand, type);
    case Op::SignExtend:
      return builder.CreateSExt(operand, type);
    case Op::FloatToFloat:
      return builder.CreateFPCast(operand, type);
    case Op::HalfToFloat:
      return builder.CreateFPExt(
          builder.CreateBitCast(operand, type->getWithNewType(builder.getHalfTy())), type);
    case Op::FloatToHalf:
      return builder.CreateBitCast(
          builder.CreateFPTrunc(operand, type->getWithNewType(builder.getHalfTy())), type);
    case Op::FloatToSigned:
      return builder.CreateFreeze(builder.CreateFPToSI(operand, type));
    case Op::FloatToUnsigned:
      return builder.CreateFreeze(builder.CreateFPToUI(operand, type));
    case Op::SignedToFloat:
      return builder.CreateSIToFP(operand, type);
    case Op::UnsignedToFloat:
      return builder.CreateUIToFP(operand, type);
    case Op::Bitcast:
      return builder.CreateBitCast(operand, type);
    default:
      llvm_unreachable("lowering leaves no such operation for the CPU");
  }
}

}  // namespace

Value* emitArithmetic(Values& values, const shader::Instruction& instruction) {
  IRBuilder<>& builder = values.builder;
  const Op op = instruction.op;
  Type* type = values.typeOf(instruction);
  const auto operands =
      map_to_vector(instruction.operands, [&](const shader::Instruction* operand) {
        return type->isVectorTy() ? values.vectorOf(operand) : values.heldFor(operand);
      });
  if (operands.size() == 1) return emitUnary(builder, op, operands[0], type);
  if (operands.size() == 2) return emitBinary(builder, op, operands[0], operands[1]);
  if (op == Op::Select)
    return builder.CreateSelect(values.valueOf(instruction.operands[0]), operands[1], operands[2]);
  return builder.CreateIntrinsic(type, op == Op::Fma ? Intrinsic::fma : Intrinsic::fmuladd,
                                 operands);
}

Value* emitFirstLane(Values& values, const shader::Instruction& instruction) {
  IRBuilder<>& builder = values.builder;
  Value* left = values.heldFor(instruction.operands[0]);
  if (instruction.operands.size() == 1)
    return emitUnary(builder, instruction.op, left, values.heldType(instruction));
  // The lane's own number is a constant, and with it the pattern of most shuffles.
  if (instruction.op == Op::And && instruction.operands[1]->immediate < values.width)
    return Constant::getNullValue(left->getType());
  return emitBinary(builder, instruction.op, left, values.heldFor(instruction.operands[1]));
}

}  // namespace smelt::cpu
