#include "compiler/lower/split_wide_integers.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/value_rewriter.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr unsigned limbBits = 64;

using Limbs = ValueRewriter::Parts;

Value* asLimb(IRBuilder<>& builder, Value* condition) {
  return builder.CreateSelect(condition, builder.getInt64(1), builder.getInt64(0));
}

Limbs addOrSubtract(IRBuilder<>& builder, Instruction::BinaryOps opcode, const Limbs& x,
                    const Limbs& y) {
  const auto wraps = [&](Value* before, Value* after) {
    return opcode == Instruction::Add ? builder.CreateICmpULT(after, before)
                                      : builder.CreateICmpUGT(after, before);
  };
  Limbs result;
  Value* carry = builder.getInt64(0);
  for (auto [left, right] : zip(x, y)) {
    Value* partial = builder.CreateBinOp(opcode, left, right);
    result.push_back(builder.CreateBinOp(opcode, partial, carry));
    carry = asLimb(builder, builder.CreateOr(wraps(left, partial), wraps(partial, result.back())));
  }
  return result;
}

Value* multiplyHigh(IRBuilder<>& builder, Value* x, Value* y) {
  const auto low = [&](Value* value) { return builder.CreateAnd(value, 0xffffffff); };
  const auto high = [&](Value* value) { return builder.CreateLShr(value, 32); };
  Value* first = builder.CreateAdd(builder.CreateMul(high(x), low(y)),
                                   high(builder.CreateMul(low(x), low(y))));
  Value* second = builder.CreateAdd(builder.CreateMul(low(x), high(y)), low(first));
  return builder.CreateAdd(builder.CreateMul(high(x), high(y)),
                           builder.CreateAdd(high(first), high(second)));
}

Limbs multiply(IRBuilder<>& builder, const Limbs& x, const Limbs& y) {
  const size_t count = x.size();
  Limbs total(count, builder.getInt64(0));
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; i + j < count; ++j) {
      Limbs term(count, builder.getInt64(0));
      term[i + j] = builder.CreateMul(x[i], y[j]);
      if (i + j + 1 < count) term[i + j + 1] = multiplyHigh(builder, x[i], y[j]);
      total = addOrSubtract(builder, Instruction::Add, total, term);
    }
  }
  return total;
}

Limbs shift(IRBuilder<>& builder, Instruction::BinaryOps opcode, Limbs x, Value* amount) {
  // With the limbs reversed, a left shift also takes from the limbs that follow.
  const bool left = opcode == Instruction::Shl;
  const size_t count = x.size();
  Value* fill = opcode == Instruction::AShr ? builder.CreateAShr(x.back(), limbBits - 1)
                                            : builder.getInt64(0);
  if (left) std::ranges::reverse(x);
  x.resize((2 * count) + 1, fill);

  Value* wholeLimbs = builder.CreateLShr(amount, Log2_32(limbBits));
  Limbs moved;
  for (size_t i = 0; i <= count; ++i) {
    Value* limb = x[i];
    for (size_t by = 1; by < count; ++by) {
      limb = builder.CreateSelect(builder.CreateICmpEQ(wholeLimbs, builder.getInt64(by)), x[i + by],
                                  limb);
    }
    moved.push_back(limb);
  }
  Value* bits = builder.CreateAnd(amount, limbBits - 1);
  const Instruction::BinaryOps forth = left ? Instruction::Shl : Instruction::LShr;
  const Instruction::BinaryOps back = left ? Instruction::LShr : Instruction::Shl;
  Limbs result;
  for (size_t i = 0; i < count; ++i) {
    // In two steps, so that neither is by the whole width.
    Value* incoming =
        builder.CreateBinOp(back, builder.CreateBinOp(back, moved[i + 1], builder.getInt64(1)),
                            builder.CreateXor(bits, limbBits - 1));
    result.push_back(builder.CreateOr(builder.CreateBinOp(forth, moved[i], bits), incoming));
  }
  if (left) std::ranges::reverse(result);
  return result;
}

/// The highest limb that differs decides.
Value* compare(IRBuilder<>& builder, const ICmpInst& test, const Limbs& x, const Limbs& y) {
  Value* result = builder.CreateICmp(test.getUnsignedPredicate(), x[0], y[0]);
  for (size_t i = 1; i < x.size(); ++i) {
    const CmpInst::Predicate predicate =
        i + 1 == x.size() ? test.getPredicate() : test.getUnsignedPredicate();
    result = builder.CreateSelect(builder.CreateICmpEQ(x[i], y[i]), result,
                                  builder.CreateICmp(predicate, x[i], y[i]));
  }
  return result;
}

Limbs resize(IRBuilder<>& builder, Limbs x, Type* type, bool isSigned) {
  if (type->getIntegerBitWidth() <= limbBits) return {builder.CreateTrunc(x.front(), type)};
  x.back() = builder.CreateIntCast(x.back(), builder.getInt64Ty(), isSigned);
  x.resize(type->getIntegerBitWidth() / limbBits,
           isSigned ? builder.CreateAShr(x.back(), limbBits - 1) : builder.getInt64(0));
  return x;
}

std::optional<Limbs> compute(IRBuilder<>& builder, const BinaryOperator& operation, const Limbs& x,
                             const Limbs& y) {
  const Instruction::BinaryOps opcode = operation.getOpcode();
  if (operation.isIntDivRem()) return std::nullopt;
  if (operation.isShift()) return shift(builder, opcode, x, y.front());
  if (opcode == Instruction::Mul) return multiply(builder, x, y);
  if (!operation.isBitwiseLogicOp()) return addOrSubtract(builder, opcode, x, y);
  Limbs result;
  for (auto [left, right] : zip(x, y)) result.push_back(builder.CreateBinOp(opcode, left, right));
  return result;
}

class WideSplitter : public ValueRewriter {
 protected:
  [[nodiscard]] bool isRewritten(Type* type) const override {
    return type->isIntegerTy() && type->getIntegerBitWidth() > limbBits;
  }

  Limbs splitConstant(Constant* constant) override {
    const APInt& number = constant->getUniqueInteger();
    Limbs limbs;
    for (unsigned bit = 0; bit < number.getBitWidth(); bit += limbBits) {
      limbs.push_back(ConstantInt::get(constant->getContext(), number.extractBits(limbBits, bit)));
    }
    return limbs;
  }

  std::optional<Limbs> rewrite(IRBuilder<>& builder, Instruction& instruction) override {
    const Limbs x = partsOf(instruction.getOperand(0));
    if (isa<TruncInst, ZExtInst, SExtInst>(instruction)) {
      return resize(builder, x, instruction.getType(), isa<SExtInst>(instruction));
    }
    if (auto* test = dyn_cast<ICmpInst>(&instruction)) {
      return Limbs{compare(builder, *test, x, partsOf(test->getOperand(1)))};
    }
    if (auto* operation = dyn_cast<BinaryOperator>(&instruction)) {
      return compute(builder, *operation, x, partsOf(operation->getOperand(1)));
    }
    return std::nullopt;
  }
};

}  // namespace

Error splitWideIntegers(Function& function, Context& context) {
  return WideSplitter().run(function);
}

}  // namespace smelt::lower
