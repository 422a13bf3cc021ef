// Floating-point arithmetic.
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"
#include "compiler/ptx/instructions.h"

namespace smelt::ptx {
namespace {

using llvm::IRBuilder;
using llvm::StringRef;
using llvm::Value;
namespace intrinsic = llvm::Intrinsic;

using lower::Primitive;
using Operands = llvm::ArrayRef<Value*>;

/// An operation that rounds as the instruction says, and is never fused with a neighbour.
Value* roundAsNamed(Operation& op, StringRef rounding, Operands operands) {
  const StringRef name = op.name();
  const bool isDouble = op.type().bits == 64;
  std::string routine = (isDouble ? "__d" : "__f") + name.str();
  if (name == "fma" || name == "mad") routine = isDouble ? "__fma" : "__fmaf";
  return lower::callLibrary(op.builder(), routine + "_" + rounding, operands[0]->getType(),
                            operands);
}

Value* roundToNearest(Operation& op, Operands operands) {
  IRBuilder<>& builder = op.builder();
  const StringRef name = op.name();
  if (name == "add") return builder.CreateFAdd(operands[0], operands[1]);
  if (name == "sub") return builder.CreateFSub(operands[0], operands[1]);
  if (name == "mul") return builder.CreateFMul(operands[0], operands[1]);
  if (name == "div") return builder.CreateFDiv(operands[0], operands[1]);
  if (name == "sqrt") return builder.CreateUnaryIntrinsic(intrinsic::sqrt, operands[0]);
  if (name == "rcp")
    return builder.CreateFDiv(llvm::ConstantFP::get(operands[0]->getType(), 1), operands[0]);
  return builder.CreateIntrinsic(operands[0]->getType(), intrinsic::fma, operands);
}

Value* basic(Operation& op, Operands operands) {
  const bool isQuick = op.oneOf({"approx", "full"}) == "approx" && op.type().bits == 32;
  if (isQuick && (op.name() == "div" || op.name() == "rcp")) {
    llvm::Type* type = operands[0]->getType();
    Value* dividend = operands.size() == 2 ? operands[0] : llvm::ConstantFP::get(type, 1);
    return lower::createPrimitive(op.builder(), Primitive::ApproxDivide, type,
                                  {dividend, operands.back()});
  }
  const StringRef rounding = takeRounding(op);
  if (rounding.empty()) return roundToNearest(op, operands);
  if (op.type().bits != 16 && op.type().lanes == 1) return roundAsNamed(op, rounding, operands);
  if (rounding != "rn") op.fail();
  return roundToNearest(op, operands);
}

/// The accurate function, which is within the instruction's bound on every device.
Value* transcendental(Operation& op, Operands operands) {
  IRBuilder<>& builder = op.builder();
  op.has("approx");
  StringRef name = op.name();
  if (name == "ex2") name = "exp2";
  if (name == "lg2") name = "log2";
  Value* x = operands[0];
  if (op.type().bits == 64) return lower::callLibrary(builder, "__nv_" + name, x->getType(), x);
  const auto compute = [&](Value* lane) {
    Value* wide = builder.CreateFPExt(lane, builder.getFloatTy());
    return builder.CreateFPTrunc(
        lower::callLibrary(builder, "__nv_" + name + "f", wide->getType(), wide), lane->getType());
  };
  if (op.type().lanes == 1) return compute(x);
  for (const uint64_t lane : {0, 1})
    x = builder.CreateInsertElement(x, compute(builder.CreateExtractElement(x, lane)), lane);
  return x;
}

Value* minOrMax(Operation& op, Operands operands) {
  const bool keepsNan = op.has("NaN");
  const intrinsic::ID least = keepsNan ? intrinsic::minimum : intrinsic::minnum;
  const intrinsic::ID greatest = keepsNan ? intrinsic::maximum : intrinsic::maxnum;
  return op.builder().CreateBinaryIntrinsic(op.name() == "min" ? least : greatest, operands[0],
                                            operands[1]);
}

Value* changeSign(Operation& op, Operands operands) {
  IRBuilder<>& builder = op.builder();
  if (op.name() == "neg") return builder.CreateFNeg(operands[0]);
  if (op.name() == "abs") return builder.CreateUnaryIntrinsic(intrinsic::fabs, operands[0]);
  return builder.CreateBinaryIntrinsic(intrinsic::copysign, operands[1], operands[0]);
}

template <Value* (*Compute)(Operation&, Operands), size_t Count>
void withOperands(Operation& op) {
  IRBuilder<>& builder = op.builder();
  if (op.operandCount() != Count + 1) return op.fail();
  const bool flushes = op.has("ftz");
  llvm::SmallVector<Value*, Count> operands;
  for (size_t i = 1; i <= Count; ++i)
    operands.push_back(flushes ? flushSubnormal(builder, op.in(i)) : op.in(i));
  Value* result = Compute(op, operands);
  if (flushes) result = flushSubnormal(builder, result);
  op.out(op.has("sat") ? clampToUnit(builder, result) : result);
}

void testClass(Operation& op) {
  // Zero counts as normal here.
  const std::pair<StringRef, llvm::FPClassTest> classes[] = {
      {"finite", llvm::fcFinite},
      {"infinite", llvm::fcInf},
      {"number", ~llvm::fcNan},
      {"notanumber", llvm::fcNan},
      {"normal", llvm::fcNormal | llvm::fcZero},
      {"subnormal", llvm::fcSubnormal}};
  for (const auto& [name, test] : classes) {
    if (op.has(name)) return op.out(op.builder().createIsFPClass(op.in(1), test), predicateType);
  }
  op.fail();
}

constexpr Translation family[] = {
    {"add", withOperands<basic, 2>},
    {"sub", withOperands<basic, 2>},
    {"mul", withOperands<basic, 2>},
    {"div", withOperands<basic, 2>},
    {"fma", withOperands<basic, 3>},
    {"mad", withOperands<basic, 3>},
    {"rcp", withOperands<basic, 1>},
    {"sqrt", withOperands<basic, 1>},
    {"rsqrt", withOperands<transcendental, 1>},
    {"sin", withOperands<transcendental, 1>},
    {"cos", withOperands<transcendental, 1>},
    {"ex2", withOperands<transcendental, 1>},
    {"lg2", withOperands<transcendental, 1>},
    {"tanh", withOperands<transcendental, 1>},
    {"min", withOperands<minOrMax, 2>},
    {"max", withOperands<minOrMax, 2>},
    {"abs", withOperands<changeSign, 1>},
    {"neg", withOperands<changeSign, 1>},
    {"copysign", withOperands<changeSign, 2>},
    {"testp", testClass},
};

}  // namespace

bool translateFloatArithmetic(Operation& operation) { return translateWith(family, operation); }

StringRef takeRounding(Operation& operation) {
  const StringRef mode = operation.oneOf({"rn", "rz", "rm", "rp"});
  if (mode == "rm") return "rd";
  return mode == "rp" ? "ru" : mode;
}

Value* flushSubnormal(IRBuilder<>& builder, Value* value) {
  if (!value->getType()->isFloatTy()) return value;
  Value* bits = lower::asInteger(builder, value);
  Value* isTiny = builder.CreateIsNull(builder.CreateAnd(bits, 0x7f80'0000));
  return builder.CreateBitCast(
      builder.CreateSelect(isTiny, builder.CreateAnd(bits, 0x8000'0000), bits), value->getType());
}

Value* clampToUnit(IRBuilder<>& builder, Value* value) {
  Value* zero = llvm::ConstantFP::get(value->getType(), 0);
  Value* raised = builder.CreateSelect(builder.CreateFCmpOGT(value, zero), value, zero);
  return builder.CreateMinNum(raised, llvm::ConstantFP::get(value->getType(), 1));
}

}  // namespace smelt::ptx
