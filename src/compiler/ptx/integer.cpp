// Integer arithmetic, with its carry chains.
#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

/// The sum of the terms, with the carry flag going in and coming out if the instruction says so.
Value* addWithCarry(Operation& op, Value* left, Value* right, bool subtracts) {
  IRBuilder<>& builder = op.builder();
  Value* carriesOut = builder.getFalse();
  const auto step = [&](Value* term) {
    Value* next = subtracts ? builder.CreateSub(left, term) : builder.CreateAdd(left, term);
    carriesOut = builder.CreateOr(
        subtracts ? builder.CreateICmpULT(left, term) : builder.CreateICmpULT(next, left),
        carriesOut);
    left = next;
  };
  step(right);
  if (op.name().ends_with("c")) step(builder.CreateZExt(op.carry(), left->getType()));
  if (op.has("cc")) op.setCarry(carriesOut);
  return left;
}

void addOrSubtract(Operation& op) {
  const bool subtracts = op.name().starts_with("sub");
  Value* left = op.in(1);
  Value* right = op.in(2);
  op.out(op.has("sat") ? op.builder().CreateBinaryIntrinsic(
                             subtracts ? intrinsic::ssub_sat : intrinsic::sadd_sat, left, right)
                       : addWithCarry(op, left, right, subtracts));
}

void multiply(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Type type = op.type();
  const bool isShort = op.name().ends_with("24");
  const unsigned factorBits = isShort ? 24 : type.bits;
  const auto factor = [&](size_t index) {
    return builder.CreateIntCast(
        builder.CreateZExtOrTrunc(op.in(index), builder.getIntNTy(factorBits)),
        builder.getIntNTy(2 * type.bits), type.isSigned());
  };
  Value* first = factor(1);
  Value* product = builder.CreateMul(first, factor(2));
  const StringRef part = op.oneOf({"lo", "hi", "wide"});
  if (part.empty()) op.fail("lacks .lo, .hi or .wide");
  if (part == "hi") product = builder.CreateLShr(product, isShort ? 16 : type.bits);
  if (part == "wide") type = type.withBits(2 * type.bits);
  product = builder.CreateTrunc(product, builder.getIntNTy(type.bits));
  if (op.name().starts_with("mul")) return op.out(product, type);
  Value* addend = op.in(3, type);
  op.out(op.has("sat") ? builder.CreateBinaryIntrinsic(intrinsic::sadd_sat, product, addend)
                       : addWithCarry(op, product, addend, false),
         type);
}

void divide(Operation& op) {
  using llvm::Instruction;
  const bool isSigned = op.type().isSigned();
  const auto quotient = isSigned ? Instruction::SDiv : Instruction::UDiv;
  const auto remainder = isSigned ? Instruction::SRem : Instruction::URem;
  Value* dividend = op.in(1);
  op.out(op.builder().CreateBinOp(op.name() == "div" ? quotient : remainder, dividend, op.in(2)));
}

Value* extreme(IRBuilder<>& builder, bool isLeast, Type type, Value* left, Value* right) {
  const intrinsic::ID least = type.isSigned() ? intrinsic::smin : intrinsic::umin;
  const intrinsic::ID greatest = type.isSigned() ? intrinsic::smax : intrinsic::umax;
  return builder.CreateBinaryIntrinsic(isLeast ? least : greatest, left, right);
}

void minOrMax(Operation& op) {
  Value* left = op.in(1);
  op.out(extreme(op.builder(), op.name() == "min", op.type(), left, op.in(2)));
}

void sumOfDifference(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* left = op.in(1);
  Value* right = op.in(2);
  Value* greatest = extreme(builder, false, op.type(), left, right);
  Value* distance = builder.CreateSub(greatest, extreme(builder, true, op.type(), left, right));
  op.out(builder.CreateAdd(distance, op.in(3)));
}

/// dp4a and dp2a.
void dotProduct(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const unsigned count = op.name() == "dp4a" ? 4 : 2;
  const unsigned firstByte = op.oneOf({"lo", "hi"}) == "hi" ? 2 : 0;
  const auto element = [&](size_t operand, unsigned index, unsigned bits) {
    Value* field = lower::extractBits(builder, op.in(operand, wordType), uint64_t{index} * bits,
                                      builder.getIntNTy(bits));
    return builder.CreateIntCast(field, builder.getInt32Ty(), op.type(operand - 1).isSigned());
  };
  Value* sum = op.in(3, wordType);
  for (unsigned i = 0; i < count; ++i) {
    Value* left = element(1, i, 32 / count);
    sum = builder.CreateAdd(sum, builder.CreateMul(left, element(2, firstByte + i, 8)));
  }
  op.out(sum, wordType);
}

void absolute(Operation& op) {
  op.out(op.builder().CreateBinaryIntrinsic(intrinsic::abs, op.in(1), op.builder().getFalse()));
}

void negate(Operation& op) { op.out(op.builder().CreateNeg(op.in(1))); }

constexpr Translation family[] = {
    {"add", addOrSubtract},  {"addc", addOrSubtract},  {"sub", addOrSubtract},
    {"subc", addOrSubtract}, {"mul", multiply},        {"mul24", multiply},
    {"mad", multiply},       {"mad24", multiply},      {"madc", multiply},
    {"div", divide},         {"rem", divide},          {"min", minOrMax},
    {"max", minOrMax},       {"sad", sumOfDifference}, {"dp4a", dotProduct},
    {"dp2a", dotProduct},    {"abs", absolute},        {"neg", negate},
};

}  // namespace

bool translateIntegerArithmetic(Operation& operation) { return translateWith(family, operation); }

llvm::Value* clampToRange(IRBuilder<>& builder, Value* value, Type type) {
  using llvm::APInt;
  const unsigned wide = value->getType()->getIntegerBitWidth();
  const APInt lowest =
      type.isSigned() ? APInt::getSignedMinValue(type.bits).sext(wide) : APInt::getZero(wide);
  const APInt highest = APInt::getLowBitsSet(wide, type.bits - (type.isSigned() ? 1 : 0));
  value = builder.CreateBinaryIntrinsic(intrinsic::smax, value, builder.getInt(lowest));
  return builder.CreateBinaryIntrinsic(intrinsic::smin, value, builder.getInt(highest));
}

}  // namespace smelt::ptx
