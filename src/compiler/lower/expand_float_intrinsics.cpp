#include "compiler/lower/expand_float_intrinsics.h"

#include <cmath>

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Value* isNan(IRBuilder<>& builder, Value* x) { return builder.CreateFCmpUNO(x, x); }

Value* copySign(IRBuilder<>& builder, Value* magnitude, Value* sign) {
  const APInt signBit = APInt::getSignMask(sign->getType()->getScalarSizeInBits());
  Value* bits = builder.CreateOr(builder.CreateAnd(asInteger(builder, magnitude), ~signBit),
                                 builder.CreateAnd(asInteger(builder, sign), signBit));
  return builder.CreateBitCast(bits, magnitude->getType());
}

Value* roundHalfAway(IRBuilder<>& builder, Value* x) {
  Value* magnitude = builder.CreateUnaryIntrinsic(Intrinsic::fabs, x);
  Value* whole = builder.CreateUnaryIntrinsic(Intrinsic::floor, magnitude);
  Value* roundsUp = builder.CreateFCmpOLE(ConstantFP::get(x->getType(), 0.5),
                                          builder.CreateFSub(magnitude, whole));
  Value* next = builder.CreateFAdd(whole, ConstantFP::get(x->getType(), 1));
  return copySign(builder, builder.CreateSelect(roundsUp, next, whole), x);
}

/// Each class is a range of the magnitude's bits.
Value* isInClasses(IRBuilder<>& builder, Value* x, FPClassTest classes) {
  const fltSemantics& format = x->getType()->getFltSemantics();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt zero = APInt::getZero(infinity.getBitWidth());
  const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
  const APInt signBit = APInt::getSignMask(infinity.getBitWidth());
  const std::array<std::tuple<FPClassTest, APInt, APInt>, 6> ranges = {{
      {fcZero, zero, zero + 1},
      {fcSubnormal, zero + 1, normal},
      {fcNormal, normal, infinity},
      {fcInf, infinity, infinity + 1},
      {fcSNan, infinity + 1, quiet},
      {fcQNan, quiet, signBit},
  }};
  Value* bits = asInteger(builder, x);
  Value* result = builder.getFalse();
  for (const auto& [both, first, end] : ranges) {
    const FPClassTest wanted = classes & both;
    if (wanted == fcNone) continue;
    Value* tested = wanted == both ? builder.CreateAnd(bits, ~signBit) : bits;
    const APInt start = wanted != both && (wanted & fcNegative) != fcNone ? first | signBit : first;
    Value* inRange = builder.CreateICmpULT(builder.CreateSub(tested, builder.getInt(start)),
                                           builder.getInt(end - first));
    result = builder.CreateOr(inRange, result);
  }
  return result;
}

Value* convertSaturating(IRBuilder<>& builder, Value* x, Type* type, bool isSigned,
                         const Target& target) {
  const unsigned bits = type->getIntegerBitWidth();
  const auto convert = [&](Value* real) {
    return isSigned ? builder.CreateFPToSI(real, type) : builder.CreateFPToUI(real, type);
  };
  const double end = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
  // The larger of a NaN and a number is the number.
  Value* raised = builder.CreateMaxNum(x, ConstantFP::get(x->getType(), isSigned ? -end : 0));
  Value* result = builder.CreateSelect(
      builder.CreateFCmpOLE(ConstantFP::get(x->getType(), end), x),
      builder.getInt(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)),
      convert(raised));
  if (isSigned)
    result = builder.CreateSelect(isNan(builder, x), Constant::getNullValue(type), result);
  const bool hardwareSaturates =
      target.includesNvidia && bits == 32 && x->getType()->isFloatTy() && !isa<Constant>(x);
  return hardwareSaturates ? selectForNvidia(builder, convert(x), result) : result;
}

Value* propagatingNan(IRBuilder<>& builder, Intrinsic::ID extreme, Value* x, Value* y) {
  return builder.CreateSelect(builder.CreateOr(isNan(builder, x), isNan(builder, y)),
                              builder.CreateFAdd(x, y),
                              builder.CreateBinaryIntrinsic(extreme, x, y));
}

Value* expandIntrinsic(IRBuilder<>& builder, IntrinsicInst& call, const Target& target) {
  if (call.arg_empty()) return nullptr;
  Value* x = call.getArgOperand(0);
  switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::copysign:
      return copySign(builder, x, call.getArgOperand(1));
    case Intrinsic::round:
      return roundHalfAway(builder, x);
    case Intrinsic::nearbyint:
    case Intrinsic::roundeven:
      return builder.CreateUnaryIntrinsic(Intrinsic::rint, x);
    case Intrinsic::canonicalize:
      return x;
    case Intrinsic::minimumnum:
      return builder.CreateMinNum(x, call.getArgOperand(1));
    case Intrinsic::maximumnum:
      return builder.CreateMaxNum(x, call.getArgOperand(1));
    case Intrinsic::minimum:
      return propagatingNan(builder, Intrinsic::minnum, x, call.getArgOperand(1));
    case Intrinsic::maximum:
      return propagatingNan(builder, Intrinsic::maxnum, x, call.getArgOperand(1));
    case Intrinsic::is_fpclass:
      return isInClasses(
          builder, x,
          static_cast<FPClassTest>(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue()));
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat:
      return convertSaturating(builder, x, call.getType(), id == Intrinsic::fptosi_sat, target);
    default:
      return nullptr;
  }
}

/// LLVM turns masks of the sign bit into fabs and fneg, which on a GPU may change a NaN or flush a
/// subnormal. Null unless `real` is one of those.
Value* signChangeAsBits(IRBuilder<>& builder, Value* real) {
  using namespace PatternMatch;
  Value* x = nullptr;
  const bool negates = isa<UnaryOperator>(real) && match(real, m_FNeg(m_Value(x)));
  if (!negates && !match(real, m_FAbs(m_Value(x)))) return nullptr;
  Value* bits = signChangeAsBits(builder, x);
  if (bits == nullptr) bits = asInteger(builder, x);
  const APInt signBit = APInt::getSignMask(x->getType()->getScalarSizeInBits());
  return negates ? builder.CreateXor(bits, signBit) : builder.CreateAnd(bits, ~signBit);
}

Value* compare(IRBuilder<>& builder, CmpInst::Predicate predicate, Value* x, Value* y) {
  switch (predicate) {
    case CmpInst::FCMP_FALSE:
      return builder.getFalse();
    case CmpInst::FCMP_OEQ:
    case CmpInst::FCMP_UNE:
    case CmpInst::FCMP_OLT:
    case CmpInst::FCMP_OLE:
      return builder.CreateFCmp(predicate, x, y);
    case CmpInst::FCMP_OGT:
    case CmpInst::FCMP_OGE:
      return builder.CreateFCmp(CmpInst::getSwappedPredicate(predicate), y, x);
    case CmpInst::FCMP_ONE:
      return builder.CreateOr(builder.CreateFCmpOLT(x, y), builder.CreateFCmpOLT(y, x));
    case CmpInst::FCMP_UNO:
      return builder.CreateOr(isNan(builder, x), isNan(builder, y));
    default:
      return builder.CreateNot(compare(builder, CmpInst::getInversePredicate(predicate), x, y));
  }
}

}  // namespace

void expandFloatIntrinsics(Function& function, Context& context) {
  replaceEach<FCmpInst>(function, [](IRBuilder<>& builder, FCmpInst& test) {
    return compare(builder, test.getPredicate(), test.getOperand(0), test.getOperand(1));
  });
  replaceEach<IntrinsicInst>(function, [&](IRBuilder<>& builder, IntrinsicInst& call) {
    return expandIntrinsic(builder, call, context.target);
  });
  replaceEach<BitCastInst>(function, [](IRBuilder<>& builder, BitCastInst& cast) {
    return signChangeAsBits(builder, cast.getOperand(0));
  });
}

}  // namespace smelt::lower
