#include "compiler/lower/double_operations.h"

#include <map>

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t signBit = uint64_t{1} << 63;
constexpr uint64_t infinityBits = uint64_t{0x7ff} << 52;

/// The routine that takes and returns the bits of doubles, if there is one.
StringRef routineOf(const Instruction& operation) {
  static const std::map<unsigned, StringRef> instructions = {{Instruction::FAdd, "add"},
                                                             {Instruction::FSub, "subtract"},
                                                             {Instruction::FMul, "multiply"},
                                                             {Instruction::FDiv, "divide"}};
  // A multiply-add is fused, as on every device that can.
  static const std::map<unsigned, StringRef> intrinsics = {
      {Intrinsic::fma, "fma"},           {Intrinsic::fmuladd, "fma"},
      {Intrinsic::sqrt, "sqrt"},         {Intrinsic::floor, "floor"},
      {Intrinsic::ceil, "ceil"},         {Intrinsic::trunc, "trunc"},
      {Intrinsic::round, "round"},       {Intrinsic::rint, "rint"},
      {Intrinsic::nearbyint, "rint"},    {Intrinsic::roundeven, "rint"},
      {Intrinsic::minnum, "minnum"},     {Intrinsic::maxnum, "maxnum"},
      {Intrinsic::minimumnum, "minnum"}, {Intrinsic::maximumnum, "maxnum"},
      {Intrinsic::minimum, "minimum"},   {Intrinsic::maximum, "maximum"}};
  const auto* call = dyn_cast<IntrinsicInst>(&operation);
  const auto& table = call != nullptr ? intrinsics : instructions;
  const auto found = table.find(call != nullptr ? call->getIntrinsicID() : operation.getOpcode());
  return found != table.end() ? found->second : "";
}

class Expander {
 public:
  Expander(IRBuilder<>& builder, Instruction& operation)
      : builder_(builder), operation_(operation), type_(operation.getType()) {
    auto* call = dyn_cast<CallInst>(&operation);
    for (Value* operand : call != nullptr ? call->args() : operation.operands()) {
      operands_.push_back(asInteger(builder, operand));
    }
  }

  Value* expand() {
    if (const StringRef name = routineOf(operation_); !name.empty()) return call(name, operands_);
    if (auto* intrinsic = dyn_cast<IntrinsicInst>(&operation_))
      return expandIntrinsic(intrinsic->getIntrinsicID());
    Value* x = operands_.front();
    switch (const unsigned opcode = operation_.getOpcode()) {
      case Instruction::FNeg:
        return builder_.CreateXor(x, signBit);
      case Instruction::FCmp:
        return compare(cast<FCmpInst>(operation_).getPredicate(), x, operands_[1]);
      case Instruction::FPExt:
        return operation_.getOperand(0)->getType()->isFloatTy() ? call("from_f32", x) : nullptr;
      case Instruction::FPTrunc:
        return type_->isFloatTy() ? call("to_f32", x, 32) : nullptr;
      case Instruction::SIToFP:
      case Instruction::UIToFP:
        return fromInteger(opcode == Instruction::SIToFP);
      case Instruction::FPToSI:
      case Instruction::FPToUI:
        return toInteger(opcode == Instruction::FPToSI);
      default:
        return nullptr;
    }
  }

 private:
  Value* expandIntrinsic(Intrinsic::ID id) {
    Value* x = operands_.front();
    switch (id) {
      case Intrinsic::canonicalize:
        return x;
      case Intrinsic::fabs:
        return magnitude(x);
      case Intrinsic::copysign:
        return builder_.CreateOr(magnitude(x), builder_.CreateAnd(operands_[1], signBit));
      case Intrinsic::is_fpclass:
        return builder_.CreateIsNotNull(builder_.CreateAnd(call("class", x, 32), operands_[1]));
      case Intrinsic::fptosi_sat:
      case Intrinsic::fptoui_sat:
        return toInteger(id == Intrinsic::fptosi_sat);
      default:
        return nullptr;
    }
  }

  /// A predicate is a set of the outcomes equal, greater, less and unordered.
  Value* compare(CmpInst::Predicate predicate, Value* x, Value* y) {
    if ((predicate & CmpInst::FCMP_UNO) != 0)
      return builder_.CreateNot(compare(CmpInst::getInversePredicate(predicate), x, y));
    if (predicate == CmpInst::FCMP_FALSE) return builder_.getFalse();
    Value* areNumbers = builder_.CreateAnd(isNumber(x), isNumber(y));
    if (predicate == CmpInst::FCMP_ORD) return areNumbers;
    constexpr std::array forIntegers = {CmpInst::ICMP_EQ,  CmpInst::ICMP_SGT, CmpInst::ICMP_SGE,
                                        CmpInst::ICMP_SLT, CmpInst::ICMP_SLE, CmpInst::ICMP_NE};
    Value* left = rank(x);
    Value* holds = builder_.CreateICmp(forIntegers[predicate - CmpInst::FCMP_OEQ], left, rank(y));
    return builder_.CreateAnd(holds, areNumbers);
  }

  Value* isNumber(Value* x) {
    return builder_.CreateICmpULE(magnitude(x), builder_.getInt64(infinityBits));
  }

  /// Numbers the doubles in order, with both zeros at 0.
  Value* rank(Value* x) {
    Value* negated = builder_.CreateSub(builder_.getInt64(signBit), x);
    return builder_.CreateSelect(builder_.CreateIsNeg(x), negated, x);
  }

  Value* fromInteger(bool isSigned) {
    Value* x = operands_.front();
    const unsigned bits = wordFor(x->getType());
    if (bits > 64) return nullptr;
    return call((isSigned ? "from_i" : "from_u") + Twine(bits),
                builder_.CreateIntCast(x, builder_.getIntNTy(bits), isSigned));
  }

  Value* toInteger(bool isSigned) {
    const unsigned bits = wordFor(type_);
    if (bits > 64) return nullptr;
    Value* word = call((isSigned ? "to_i" : "to_u") + Twine(bits), operands_, bits);
    const unsigned wanted = type_->getIntegerBitWidth();
    if (wanted == bits) return word;
    const auto limit = [&](Intrinsic::ID extreme, const APInt& bound) {
      word = builder_.CreateBinaryIntrinsic(extreme, word, builder_.getInt(bound));
    };
    if (isSigned) {
      limit(Intrinsic::smin, APInt::getSignedMaxValue(wanted).sext(bits));
      limit(Intrinsic::smax, APInt::getSignedMinValue(wanted).sext(bits));
    } else {
      limit(Intrinsic::umin, APInt::getMaxValue(wanted).zext(bits));
    }
    return builder_.CreateTrunc(word, type_);
  }

  static unsigned wordFor(const Type* integer) {
    return alignTo(integer->getIntegerBitWidth(), 32);
  }

  Value* magnitude(Value* x) { return builder_.CreateAnd(x, ~signBit); }

  Value* call(const Twine& name, ArrayRef<Value*> arguments, unsigned resultBits = 64) {
    return callLibrary(builder_, "__smelt_f64_" + name, builder_.getIntNTy(resultBits), arguments);
  }

  IRBuilder<>& builder_;
  Instruction& operation_;
  Type* type_;
  SmallVector<Value*> operands_;
};

}  // namespace

Value* computeOnBits(IRBuilder<>& builder, Instruction& operation) {
  return Expander(builder, operation).expand();
}

}  // namespace smelt::lower
