#include "compiler/lower/narrow_format.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/defer_double_math.h"
#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// The float that `wide` extends, if it does.
Value* floatBehind(const Value* wide) {
  const auto* extension = dyn_cast<FPExtInst>(wide);
  return extension != nullptr && extension->getSrcTy()->isFloatTy() ? extension->getOperand(0)
                                                                    : nullptr;
}

bool convertsWord(const Value* wide) {
  return isa<SIToFPInst, UIToFPInst>(wide) &&
         cast<CastInst>(wide)->getSrcTy()->getIntegerBitWidth() <= 32;
}

}  // namespace

Type* NarrowFormat::type() const {
  return usesPairs_ ? FixedVectorType::get(builder_.getFloatTy(), 2) : builder_.getFloatTy();
}

/// A constant beyond float's range stays finite and non-zero, since it is a bound or a guard.
std::array<float, 2> NarrowFormat::split(double constant) const {
  if (constant == 0 || !std::isfinite(constant)) return {static_cast<float>(constant), 0};
  using Limits = std::numeric_limits<float>;
  const double value = std::copysign(
      std::clamp<double>(std::fabs(constant), Limits::min(), Limits::max()), constant);
  const auto hi = static_cast<float>(value);
  const auto lo = static_cast<float>(value - hi);
  return {hi, usesPairs_ && std::isnormal(lo) ? lo : 0};
}

bool NarrowFormat::holdsExactly(const Value* wide) const {
  if (const auto* constant = dyn_cast<ConstantFP>(wide)) {
    const double value = constant->getValue().convertToDouble();
    const auto [hi, lo] = split(value);
    return static_cast<double>(hi) + lo == value;
  }
  return isa<UndefValue>(wide) || (usesPairs_ && convertsWord(wide));
}

Value* NarrowFormat::narrow(Value* wide) {
  Constant* zero = Constant::getNullValue(type());
  if (isa<UndefValue>(wide)) return zero;
  if (const auto* constant = dyn_cast<ConstantFP>(wide)) {
    const std::array<float, 2> parts = split(constant->getValue().convertToDouble());
    return usesPairs_ ? ConstantDataVector::get(wide->getContext(), ArrayRef(parts))
                      : ConstantFP::get(type(), parts[0]);
  }
  if (Value* single = floatBehind(wide))
    return usesPairs_ ? builder_.CreateInsertElement(zero, single, uint64_t{0}) : single;
  if (!convertsWord(wide))
    return call(usesPairs_ ? "__smelt_pair_from_f64" : "__smelt_float_from_f64", type(), wide);
  const auto* conversion = cast<CastInst>(wide);
  Value* integer = conversion->getOperand(0);
  if (!usesPairs_) return builder_.CreateCast(conversion->getOpcode(), integer, type());
  return call("__smelt_pair_from_integer", type(),
              builder_.CreateIntCast(integer, builder_.getInt64Ty(), isa<SIToFPInst>(wide)));
}

Value* NarrowFormat::widen(Value* narrow) {
  Type* wide = builder_.getDoubleTy();
  return usesPairs_ ? call("__smelt_pair_to_f64", wide, narrow)
                    : builder_.CreateFPExt(narrow, wide);
}

Value* NarrowFormat::leading(Value* narrow) {
  return usesPairs_ ? builder_.CreateExtractElement(narrow, uint64_t{0}) : narrow;
}

Value* NarrowFormat::compare(CmpInst::Predicate predicate, Value* x, Value* y) {
  if (!usesPairs_) return builder_.CreateFCmp(predicate, x, y);
  Value* order = call("__smelt_pair_compare", builder_.getFloatTy(), {x, y});
  return builder_.CreateFCmp(predicate, order, Constant::getNullValue(order->getType()));
}

Value* NarrowFormat::compute(Instruction& operation, ArrayRef<Value*> operands) {
  if (const StringRef name = deferredFunctionOf(operation); !name.empty())
    return call(usesPairs_ ? "__smelt_pair_" + name.str() : "__nv_" + name.str() + "f", type(),
                operands);
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&operation)) {
    const Intrinsic::ID id = intrinsic->getIntrinsicID();
    if (!usesPairs_) return builder_.CreateIntrinsic(type(), id, operands);
    return call(id == Intrinsic::sqrt ? "__smelt_pair_sqrt" : "__smelt_pair_fma", type(), operands);
  }
  if (!usesPairs_) return builder_.CreateNAryOp(operation.getOpcode(), operands);
  return call(Twine("__smelt_pair_") + operation.getOpcodeName(), type(), operands);
}

/// The call is pure, so that it goes if nothing needs its result.
Value* NarrowFormat::call(const Twine& name, Type* result, ArrayRef<Value*> arguments) {
  CallInst* made = callLibrary(builder_, name, result, arguments);
  made->setDoesNotAccessMemory();
  made->setDoesNotThrow();
  made->addFnAttr(Attribute::WillReturn);
  return made;
}

}  // namespace smelt::lower
