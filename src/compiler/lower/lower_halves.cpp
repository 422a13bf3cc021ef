#include "compiler/lower/lower_halves.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/lower/floats_as_bits.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t signBit = 0x8000;
constexpr uint64_t magnitudeBits = 0x7fff;

bool isHalf(const Type* type) { return type->is16bitFPTy(); }

Value* widenInSoftware(IRBuilder<>& builder, StringRef format, Value* bits) {
  return callLibrary(builder, "__smelt_" + format + "_to_f32", builder.getFloatTy(), bits);
}

Value* narrowInSoftware(IRBuilder<>& builder, StringRef format, Value* x, StringRef rounding) {
  return callLibrary(builder, "__smelt_" + format + "_from_f32_" + rounding, builder.getInt16Ty(),
                     x);
}

Value* convertInSoftware(IRBuilder<>& builder, CallInst& call) {
  const std::optional<Primitive> primitive = primitiveOf(call);
  if (primitive == Primitive::HalfToFloat)
    return widenInSoftware(builder, "f16", call.getOperand(0));
  if (primitive != Primitive::FloatToHalf) return nullptr;
  return narrowInSoftware(builder, "f16", call.getOperand(0), "rn");
}

/// The suffix of the conversion that rounds as an llvm.fptrunc.round does. Empty if there is none.
StringRef roundingOf(const IntrinsicInst& call) {
  const Metadata* mode = cast<MetadataAsValue>(call.getArgOperand(1))->getMetadata();
  return StringSwitch<StringRef>(cast<MDString>(mode)->getString())
      .Case("round.tonearest", "rn")
      .Case("round.towardzero", "rz")
      .Case("round.upward", "ru")
      .Case("round.downward", "rd")
      .Default("");
}

/// A float has more than twice the digits of either type. So a sum, product, quotient or root that
/// is rounded first to float, and then again, is still correctly rounded. Whatever else may be
/// inexact in float is rounded to odd there.
class Expander {
 public:
  Expander(IRBuilder<>& builder, Instruction& operation)
      : builder_(builder), operation_(operation), type_(operation.getType()) {}

  Value* expand() {
    if (auto* call = dyn_cast<IntrinsicInst>(&operation_)) return expandIntrinsic(*call);
    switch (const unsigned opcode = operation_.getOpcode()) {
      case Instruction::FNeg:
        return builder_.CreateXor(bits(0), signBit);
      case Instruction::FAdd:
      case Instruction::FSub:
      case Instruction::FMul:
      case Instruction::FDiv: {
        Value* left = wide(0);
        return narrow(
            builder_.CreateBinOp(static_cast<Instruction::BinaryOps>(opcode), left, wide(1)));
      }
      case Instruction::FCmp: {
        Value* left = wide(0);
        return builder_.CreateFCmp(cast<FCmpInst>(operation_).getPredicate(), left, wide(1));
      }
      case Instruction::FPExt:
      case Instruction::FPToSI:
      case Instruction::FPToUI:
        return builder_.CreateCast(static_cast<Instruction::CastOps>(opcode), wide(0), type_);
      case Instruction::FPTrunc:
        return fromReal("rn");
      case Instruction::SIToFP:
      case Instruction::UIToFP:
        return fromInteger(opcode == Instruction::SIToFP);
      default:
        return nullptr;
    }
  }

 private:
  Value* expandIntrinsic(IntrinsicInst& call) {
    switch (const Intrinsic::ID id = call.getIntrinsicID()) {
      case Intrinsic::canonicalize:
        return bits(0);
      case Intrinsic::fabs:
        return builder_.CreateAnd(bits(0), magnitudeBits);
      case Intrinsic::copysign: {
        Value* magnitude = builder_.CreateAnd(bits(0), magnitudeBits);
        return builder_.CreateOr(magnitude, builder_.CreateAnd(bits(1), signBit));
      }
      case Intrinsic::is_fpclass:
        return builder_.CreateIntrinsic(type_, id, {floatOfSameClass(), call.getArgOperand(1)});
      case Intrinsic::fma:
      case Intrinsic::fmuladd:
        return multiplyAdd();
      case Intrinsic::fptrunc_round:
        return fromReal(roundingOf(call));
      case Intrinsic::fptosi_sat:
      case Intrinsic::fptoui_sat:
        return builder_.CreateIntrinsic(type_, id, wide(0));
      case Intrinsic::sqrt:
      case Intrinsic::floor:
      case Intrinsic::ceil:
      case Intrinsic::trunc:
      case Intrinsic::round:
      case Intrinsic::roundeven:
      case Intrinsic::rint:
      case Intrinsic::nearbyint:
        return narrow(builder_.CreateUnaryIntrinsic(id, wide(0)));
      case Intrinsic::minnum:
      case Intrinsic::maxnum:
      case Intrinsic::minimumnum:
      case Intrinsic::maximumnum:
      case Intrinsic::minimum:
      case Intrinsic::maximum: {
        Value* left = wide(0);
        return narrow(builder_.CreateBinaryIntrinsic(id, left, wide(1)));
      }
      default:
        return nullptr;
    }
  }

  /// The product is exact, unless one of bfloat16s leaves float's range.
  Value* multiplyAdd() {
    Value* a = wide(0);
    Value* b = wide(1);
    Value* c = wide(2);
    Value* product = builder_.CreateFMul(a, b);
    Value* sum = type_->isHalfTy() ? builder_.CreateFAdd(product, c) : builder_.CreateFMA(a, b, c);
    return narrow(roundToOdd("sum", {sum, product, c}));
  }

  Value* fromReal(StringRef rounding) {
    Value* x = operation_.getOperand(0);
    if (rounding.empty() || !isMachineScalar(x->getType())) return nullptr;
    return narrow(x->getType()->isFloatTy() ? x : roundToOdd("f64", bits(0)), rounding);
  }

  Value* fromInteger(bool isSigned) {
    Value* n = operation_.getOperand(0);
    const unsigned width = alignTo(n->getType()->getIntegerBitWidth(), 32);
    if (width > 64) return nullptr;
    return narrow(roundToOdd((isSigned ? "i" : "u") + Twine(width),
                             builder_.CreateIntCast(n, builder_.getIntNTy(width), isSigned)));
  }

  /// A subnormal half widens to a normal float, so that one is made from its bits.
  Value* floatOfSameClass() {
    if (operation_.getOperand(0)->getType()->isBFloatTy()) return wide(0);
    constexpr uint64_t exponentBits = 0x7c00;
    Value* x = builder_.CreateSExt(bits(0), builder_.getInt32Ty());
    Value* isTiny = builder_.CreateIsNull(builder_.CreateAnd(x, exponentBits));
    Value* tiny = builder_.CreateAnd(x, 0x8000'03ff);
    return builder_.CreateSelect(isTiny, builder_.CreateBitCast(tiny, builder_.getFloatTy()),
                                 wide(0));
  }

  Value* bits(unsigned operand) { return asInteger(builder_, operation_.getOperand(operand)); }

  Value* wide(unsigned operand) {
    Value* x = operation_.getOperand(operand);
    if (isa<ConstantFP>(x)) return builder_.CreateFPExt(x, builder_.getFloatTy());
    if (x->getType()->isBFloatTy()) return widenInSoftware(builder_, "bf16", bits(operand));
    return createPrimitive(builder_, Primitive::HalfToFloat, builder_.getFloatTy(), bits(operand));
  }

  Value* roundToOdd(const Twine& source, ArrayRef<Value*> arguments) {
    return callLibrary(builder_, "__smelt_odd_from_" + source, builder_.getFloatTy(), arguments);
  }

  Value* narrow(Value* x, StringRef rounding = "rn") {
    if (type_->isHalfTy() && rounding == "rn")
      return createPrimitive(builder_, Primitive::FloatToHalf, builder_.getInt16Ty(), x);
    return narrowInSoftware(builder_, type_->isHalfTy() ? "f16" : "bf16", x, rounding);
  }

  IRBuilder<>& builder_;
  Instruction& operation_;
  Type* type_;
};

/// No target has atomic arithmetic on these, so it becomes a loop that compares and swaps.
void expandAtomic(AtomicRMWInst& update) {
  Type* type = update.getType();
  Value* address = update.getPointerOperand();
  BasicBlock* before = update.getParent();
  BasicBlock* loop = before->splitBasicBlock(&update, "attempt");
  BasicBlock* after = loop->splitBasicBlock(update.getNextNode(), "swapped");

  IRBuilder<> builder(before->getTerminator());
  Type* word = builder.getIntNTy(type->getPrimitiveSizeInBits());
  Value* guess = builder.CreateAlignedLoad(word, address, update.getAlign());
  builder.SetInsertPoint(&update);
  PHINode* expected = builder.CreatePHI(word, 2);
  Value* old = builder.CreateBitCast(expected, type);
  Value* desired = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  Value* exchange = builder.CreateAtomicCmpXchg(address, expected, asInteger(builder, desired),
                                                update.getAlign(), update.getOrdering(),
                                                AtomicOrdering::Monotonic, update.getSyncScopeID());
  Value* found = builder.CreateExtractValue(exchange, 0);
  expected->addIncoming(guess, before);
  expected->addIncoming(found, loop);
  loop->getTerminator()->eraseFromParent();
  builder.CreateCondBr(builder.CreateICmpEQ(found, expected), after, loop);
  replace(update, old);
}

}  // namespace

Error lowerHalves(Module& module, Context& context) {
  for (Function& function : module) {
    for (AtomicRMWInst* update : collect<AtomicRMWInst>(function)) {
      if (update->isFloatingPointOperation() && isHalf(update->getType()->getScalarType()))
        expandAtomic(*update);
    }
  }
  const auto compute = [](IRBuilder<>& builder, Instruction& operation) {
    return Expander(builder, operation).expand();
  };
  if (Error error = lowerToBits(module, context,
                                {.plural = "halves", .isLowered = isHalf, .compute = compute}))
    return error;
  if (context.target.hasHalfConversion) return Error::success();
  for (Function& function : module) replaceEach<CallInst>(function, convertInSoftware);
  return Error::success();
}

}  // namespace smelt::lower
