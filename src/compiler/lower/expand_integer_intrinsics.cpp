#include "compiler/lower/expand_integer_intrinsics.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr unsigned wordBits = 32;

class Expander {
 public:
  Expander(IRBuilder<>& builder, IntrinsicInst& call)
      : builder_(builder),
        call_(call),
        x_(call.getArgOperand(0)),
        type_(x_->getType()),
        bits_(type_->getScalarSizeInBits()) {}

  Value* expand() {
    if (auto* checked = dyn_cast<WithOverflowInst>(&call_)) return withOverflow(*checked);
    if (auto* clamped = dyn_cast<SaturatingInst>(&call_)) return saturating(*clamped);
    if (auto* extreme = dyn_cast<MinMaxIntrinsic>(&call_)) {
      if (bits_ > 1 && isMachineWidth(bits_)) return nullptr;
      return builder_.CreateSelect(builder_.CreateICmp(extreme->getPredicate(), x_, y()), x_, y());
    }
    if (auto* order = dyn_cast<CmpIntrinsic>(&call_)) {
      return builder_.CreateSub(
          builder_.CreateZExt(builder_.CreateICmp(order->getGTPredicate(), x_, y()),
                              call_.getType()),
          builder_.CreateZExt(builder_.CreateICmp(order->getLTPredicate(), x_, y()),
                              call_.getType()));
    }
    switch (call_.getIntrinsicID()) {
      case Intrinsic::abs:
        return builder_.CreateSelect(builder_.CreateIsNeg(x_), builder_.CreateNeg(x_), x_);
      case Intrinsic::fshl:
      case Intrinsic::fshr:
        return funnelShift();
      case Intrinsic::bswap:
        return swapBytes();
      case Intrinsic::bitreverse:
        return bits_ == wordBits ? nullptr : reverseBits();
      case Intrinsic::ctpop:
      case Intrinsic::ctlz:
      case Intrinsic::cttz:
        return bits_ == wordBits ? nullptr : countBits();
      default:
        return nullptr;
    }
  }

 private:
  Value* overflows(BinaryOpIntrinsic& call, Value* result) {
    if (call.getBinaryOp() == Instruction::Mul) {
      Type* wide = type_->getWithNewBitWidth(2 * bits_);
      const auto extend = [&](Value* value) {
        return builder_.CreateIntCast(value, wide, call.isSigned());
      };
      return builder_.CreateICmpNE(builder_.CreateMul(extend(x_), extend(y())), extend(result));
    }
    const bool adds = call.getBinaryOp() == Instruction::Add;
    if (!call.isSigned())
      return adds ? builder_.CreateICmpULT(result, x_) : builder_.CreateICmpULT(x_, y());
    // By sign bits, since drivers reason about comparisons as if nothing overflowed.
    Value* signChanged = builder_.CreateXor(x_, result);
    return builder_.CreateIsNeg(
        builder_.CreateAnd(signChanged, builder_.CreateXor(y(), adds ? result : x_)));
  }

  Value* withOverflow(WithOverflowInst& call) {
    Value* result = builder_.CreateBinOp(call.getBinaryOp(), x_, y());
    Value* pair = builder_.CreateInsertValue(PoisonValue::get(call.getType()), result, 0);
    return builder_.CreateInsertValue(pair, overflows(call, result), 1);
  }

  /// By the top bit's carry. NVIDIA's Vulkan driver recognises the form with a comparison, and gets
  /// it wrong, at 8 and 64 bits at least, in a kernel that also divides 64-bit numbers.
  Value* saturateUnsigned(Value* result, bool adds) {
    Value* first = adds ? x_ : builder_.CreateNot(x_);
    Value* passed = builder_.CreateAnd(builder_.CreateOr(first, y()),
                                       adds ? builder_.CreateNot(result) : result);
    Value* carries = builder_.CreateOr(builder_.CreateAnd(first, y()), passed);
    Value* overflow = builder_.CreateAShr(carries, bits_ - 1);
    return adds ? builder_.CreateOr(result, overflow)
                : builder_.CreateAnd(result, builder_.CreateNot(overflow));
  }

  Value* saturating(SaturatingInst& call) {
    Value* result = builder_.CreateBinOp(call.getBinaryOp(), x_, y());
    if (!call.isSigned()) return saturateUnsigned(result, call.getBinaryOp() == Instruction::Add);
    Value* limit = builder_.CreateSelect(builder_.CreateIsNeg(x_),
                                         ConstantInt::get(type_, APInt::getSignedMinValue(bits_)),
                                         ConstantInt::get(type_, APInt::getSignedMaxValue(bits_)));
    return builder_.CreateSelect(overflows(call, result), limit, result);
  }

  /// The second half moves in two steps, so that neither is by the whole width.
  Value* funnelShift() {
    Value* amount = isPowerOf2_32(bits_)
                        ? builder_.CreateAnd(call_.getArgOperand(2), bits_ - 1)
                        : builder_.CreateURem(call_.getArgOperand(2), number(bits_));
    Value* rest = builder_.CreateSub(number(bits_ - 1), amount);
    const auto shiftRest = [&](Instruction::BinaryOps shift, Value* value) {
      if (isa<Constant>(amount) && !cast<Constant>(amount)->isNullValue() && !type_->isVectorTy()) {
        return builder_.CreateBinOp(shift, value, builder_.CreateAdd(rest, number(1)));
      }
      return builder_.CreateBinOp(shift, builder_.CreateBinOp(shift, value, number(1)), rest);
    };
    if (call_.getIntrinsicID() == Intrinsic::fshl) {
      return builder_.CreateOr(builder_.CreateShl(x_, amount), shiftRest(Instruction::LShr, y()));
    }
    return builder_.CreateOr(builder_.CreateLShr(y(), amount), shiftRest(Instruction::Shl, x_));
  }

  Value* swapBytes() {
    if (type_->isIntegerTy(16)) {
      // NVIDIA's driver recognises the usual shifts, and then leaves stray bits above the result.
      Value* twice = builder_.CreateMul(builder_.CreateZExt(x_, builder_.getInt32Ty()),
                                        builder_.getInt32(0x10001));
      return extractBits(builder_, twice, 8, builder_.getInt16Ty());
    }
    Value* result = number(0);
    for (unsigned bit = 0; bit < bits_; bit += 8) {
      Value* byte = builder_.CreateAnd(builder_.CreateLShr(x_, bit), 0xff);
      result = builder_.CreateOr(builder_.CreateShl(byte, bits_ - 8 - bit), result);
    }
    return result;
  }

  Value* reverseBits() {
    const unsigned padded = alignTo(bits_, wordBits);
    Type* wide = type_->getWithNewBitWidth(padded);
    Value* result = Constant::getNullValue(wide);
    for (unsigned bit = 0; bit < bits_; bit += wordBits) {
      Value* reversed = builder_.CreateUnaryIntrinsic(Intrinsic::bitreverse, wordAt(bit));
      result = builder_.CreateOr(
          builder_.CreateShl(builder_.CreateZExt(reversed, wide), padded - wordBits - bit), result);
    }
    return builder_.CreateTrunc(builder_.CreateLShr(result, padded - bits_), type_);
  }

  Value* countBits() {
    const Intrinsic::ID id = call_.getIntrinsicID();
    const int words = static_cast<int>(divideCeil(bits_, wordBits));
    Type* wordType = type_->getWithNewBitWidth(wordBits);
    Value* count = ConstantInt::get(wordType, id == Intrinsic::ctpop ? 0 : bits_);
    for (int i = 0; i < words; ++i) {
      // The word that decides a count of zeros comes last.
      const int bit = (id == Intrinsic::cttz ? words - 1 - i : i) * static_cast<int>(wordBits);
      Value* word = wordAt(bit);
      if (id == Intrinsic::ctpop) {
        count = builder_.CreateAdd(builder_.CreateUnaryIntrinsic(id, word), count);
        continue;
      }
      const int before = id == Intrinsic::cttz ? bit : static_cast<int>(bits_ - wordBits) - bit;
      Value* zeros =
          builder_.CreateAdd(builder_.CreateBinaryIntrinsic(id, word, builder_.getFalse()),
                             ConstantInt::getSigned(wordType, before));
      count = builder_.CreateSelect(builder_.CreateIsNull(word), count, zeros);
    }
    return builder_.CreateZExtOrTrunc(count, type_);
  }

  Value* wordAt(unsigned bit) {
    return builder_.CreateZExtOrTrunc(builder_.CreateLShr(x_, bit),
                                      type_->getWithNewBitWidth(wordBits));
  }
  Value* y() { return call_.getArgOperand(1); }
  Constant* number(uint64_t value) { return ConstantInt::get(type_, value); }

  IRBuilder<>& builder_;
  IntrinsicInst& call_;
  Value* x_;
  Type* type_;
  unsigned bits_;
};

void expandWideDivisions(Function& function) {
  for (BinaryOperator* operation : collect<BinaryOperator>(function)) {
    const Type* type = operation->getType();
    if (!operation->isIntDivRem() || !type->isIntegerTy() || type->getIntegerBitWidth() <= 64)
      continue;
    if (operation->getOpcode() == Instruction::UDiv ||
        operation->getOpcode() == Instruction::SDiv) {
      expandDivision(operation);
    } else {
      expandRemainder(operation);
    }
  }
}

}  // namespace

void expandIntegerIntrinsics(Function& function, Context& context) {
  expandWideDivisions(function);
  replaceEach<IntrinsicInst>(function, [](IRBuilder<>& builder, IntrinsicInst& call) -> Value* {
    if (call.arg_empty() || !call.getArgOperand(0)->getType()->isIntOrIntVectorTy()) return nullptr;
    return Expander(builder, call).expand();
  });
}

}  // namespace smelt::lower
