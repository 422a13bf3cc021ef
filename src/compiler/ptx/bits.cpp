// Logic, shifts and bit fields.
#include "compiler/lower/ir_helpers.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

Value* atMost(IRBuilder<>& builder, Value* count, uint64_t limit) {
  return builder.CreateBinaryIntrinsic(intrinsic::umin, count,
                                       llvm::ConstantInt::get(count->getType(), limit));
}

/// A shift by any 32-bit count; by the width or more, every bit is shifted out.
Value* shift(IRBuilder<>& builder, llvm::Instruction::BinaryOps kind, Value* value, Value* count) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  Value* shifted = builder.CreateBinOp(
      kind, value, builder.CreateZExtOrTrunc(atMost(builder, count, bits - 1), value->getType()));
  if (kind == llvm::Instruction::AShr) return shifted;
  return builder.CreateSelect(builder.CreateICmpULT(count, builder.getInt32(bits)), shifted,
                              llvm::Constant::getNullValue(value->getType()));
}

Value* shiftLeft(IRBuilder<>& builder, Value* value, Value* count) {
  return shift(builder, llvm::Instruction::Shl, value, count);
}

Value* shiftRight(IRBuilder<>& builder, Value* value, Value* count, bool isSigned) {
  return shift(builder, isSigned ? llvm::Instruction::AShr : llvm::Instruction::LShr, value, count);
}

/// `length` ones, from `start` upwards.
Value* fieldMask(IRBuilder<>& builder, llvm::Type* type, Value* start, Value* length) {
  Value* ones =
      builder.CreateNot(shiftLeft(builder, llvm::Constant::getAllOnesValue(type), length));
  return shiftLeft(builder, ones, start);
}

void logic(Operation& op) {
  using llvm::Instruction;
  const auto either = op.name() == "or" ? Instruction::Or : Instruction::Xor;
  Value* left = op.in(1);
  op.out(op.builder().CreateBinOp(op.name() == "and" ? Instruction::And : either, left, op.in(2)));
}

void invert(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* value = op.in(1);
  op.out(op.name() == "not" ? builder.CreateNot(value)
                            : builder.CreateZExt(builder.CreateIsNull(value), value->getType()));
}

/// lop3: the last operand is the truth table.
void lookUpLogic(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const std::array inputs = {op.in(3), op.in(2), op.in(1)};
  Value* table = op.in(4);
  llvm::SmallVector<Value*, 8> rows;
  for (unsigned row = 0; row < 8; ++row) {
    rows.push_back(builder.CreateNeg(builder.CreateAnd(builder.CreateLShr(table, row), 1)));
  }
  for (Value* input : inputs) {
    for (size_t i = 0; i < rows.size() / 2; ++i) {
      Value* whereSet = builder.CreateAnd(rows[(2 * i) + 1], input);
      rows[i] =
          builder.CreateOr(whereSet, builder.CreateAnd(rows[2 * i], builder.CreateNot(input)));
    }
    rows.truncate(rows.size() / 2);
  }
  op.out(rows.front());
}

void plainShift(Operation& op) {
  Value* value = op.in(1);
  Value* count = op.in(2, wordType);
  op.out(op.name() == "shl" ? shiftLeft(op.builder(), value, count)
                            : shiftRight(op.builder(), value, count, op.type().isSigned()));
}

/// A count for an instruction that has .wrap and .clamp.
Value* limitedCount(Operation& op, size_t index, bool wraps) {
  Value* count = op.in(index, wordType);
  return wraps ? op.builder().CreateAnd(count, 31) : atMost(op.builder(), count, 32);
}

bool wraps(Operation& op) { return op.oneOf({"wrap", "clamp"}) == "wrap"; }

Value* bothWords(Operation& op) {
  return lower::joinBits(op.builder(), {op.in(1, wordType), op.in(2, wordType)},
                         op.builder().getInt64Ty());
}

void funnelShift(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* count = limitedCount(op, 3, wraps(op));
  if (op.oneOf({"l", "r"}) == "l") count = builder.CreateSub(builder.getInt32(32), count);
  Value* shifted =
      builder.CreateLShr(bothWords(op), builder.CreateZExt(count, builder.getInt64Ty()));
  op.out(builder.CreateTrunc(shifted, builder.getInt32Ty()), wordType);
}

void makeMask(Operation& op) {
  const bool isWrapped = wraps(op);
  Value* start = limitedCount(op, 1, isWrapped);
  op.out(fieldMask(op.builder(), start->getType(), start, limitedCount(op, 2, isWrapped)),
         wordType);
}

Value* lowByte(Operation& op, size_t index) {
  return op.builder().CreateAnd(op.in(index, wordType), 0xff);
}

/// The lowest `length` bits, with zeros or their sign above them.
Value* extendField(IRBuilder<>& builder, Value* value, Value* length, Type type) {
  Value* unused =
      builder.CreateSub(builder.getInt32(type.bits), atMost(builder, length, type.bits));
  return shiftRight(builder, shiftLeft(builder, value, unused), unused, type.isSigned());
}

void extractField(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* whole = op.in(1);
  Value* lowered = shiftRight(builder, whole, lowByte(op, 2), op.type().isSigned());
  op.out(extendField(builder, lowered, lowByte(op, 3), op.type()));
}

void extend(Operation& op) {
  Value* value = op.in(1);
  op.out(extendField(op.builder(), value, limitedCount(op, 2, wraps(op)), op.type()));
}

void insertField(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* base = op.in(2);
  Value* start = lowByte(op, 3);
  Value* mask = fieldMask(builder, base->getType(), start, lowByte(op, 4));
  Value* field = builder.CreateAnd(shiftLeft(builder, op.in(1), start), mask);
  op.out(builder.CreateOr(field, builder.CreateAnd(base, builder.CreateNot(mask))));
}

Value* leadingZeros(IRBuilder<>& builder, Value* value) {
  return builder.CreateZExtOrTrunc(
      builder.CreateBinaryIntrinsic(intrinsic::ctlz, value, builder.getFalse()),
      builder.getInt32Ty());
}

void findHighestBit(Operation& op) {
  IRBuilder<>& builder = op.builder();
  const unsigned top = op.type().bits - 1;
  Value* value = op.in(1);
  if (op.type().isSigned()) value = builder.CreateXor(value, builder.CreateAShr(value, top));
  Value* zeros = leadingZeros(builder, value);
  Value* found = op.has("shiftamt") ? zeros : builder.CreateSub(builder.getInt32(top), zeros);
  op.out(builder.CreateSelect(builder.CreateIsNull(value), builder.getInt32(UINT32_MAX), found),
         wordType);
}

void countBits(Operation& op) {
  IRBuilder<>& builder = op.builder();
  op.out(op.name() == "clz" ? leadingZeros(builder, op.in(1))
                            : builder.CreateUnaryIntrinsic(intrinsic::ctpop, op.in(1)),
         wordType);
}

void reverse(Operation& op) {
  op.out(op.builder().CreateUnaryIntrinsic(intrinsic::bitreverse, op.in(1)));
}

void findNthBit(Operation& op) {
  op.out(lower::callLibrary(op.builder(), "__fns", op.builder().getInt32Ty(),
                            {op.in(1, wordType), op.in(2, wordType), op.in(3, wordType)}));
}

/// A mode of prmt stands for four ordinary selectors, of which two bits choose one.
Value* byteSelector(Operation& op) {
  constexpr std::pair<StringRef, uint64_t> modes[] = {
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
      {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
      {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  IRBuilder<>& builder = op.builder();
  Value* selector = op.in(3, wordType);
  for (const auto& [mode, selectors] : modes) {
    if (!op.has(mode)) continue;
    Value* start = builder.CreateShl(builder.CreateAnd(selector, 3), 4);
    return builder.CreateTrunc(shiftRight(builder, builder.getInt64(selectors), start, false),
                               builder.getInt32Ty());
  }
  return selector;
}

void permuteBytes(Operation& op) {
  IRBuilder<>& builder = op.builder();
  Value* bytes = bothWords(op);
  Value* selector = byteSelector(op);
  llvm::SmallVector<Value*, 4> chosen;
  for (uint64_t i = 0; i < 4; ++i) {
    Value* choice = builder.CreateLShr(selector, 4 * i);
    Value* start = builder.CreateShl(builder.CreateAnd(choice, 7), 3);
    Value* byte =
        builder.CreateTrunc(shiftRight(builder, bytes, start, false), builder.getInt8Ty());
    Value* wantsSign = builder.CreateIsNotNull(builder.CreateAnd(choice, 8));
    chosen.push_back(builder.CreateSelect(wantsSign, builder.CreateAShr(byte, 7), byte));
  }
  op.out(lower::joinBits(builder, chosen, builder.getInt32Ty()), wordType);
}

constexpr Translation family[] = {
    {"and", logic},         {"or", logic},
    {"xor", logic},         {"not", invert},
    {"cnot", invert},       {"lop3", lookUpLogic},
    {"shl", plainShift},    {"shr", plainShift},
    {"shf", funnelShift},   {"bmsk", makeMask},
    {"bfe", extractField},  {"szext", extend},
    {"bfi", insertField},   {"bfind", findHighestBit},
    {"clz", countBits},     {"popc", countBits},
    {"brev", reverse},      {"fns", findNthBit},
    {"prmt", permuteBytes},
};

}  // namespace

bool translateBits(Operation& operation) { return translateWith(family, operation); }

}  // namespace smelt::ptx
