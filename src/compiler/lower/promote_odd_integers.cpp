#include "compiler/lower/promote_odd_integers.h"

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/value_rewriter.h"

namespace smelt::lower {
using namespace llvm;
namespace {

class Promoter : public ValueRewriter {
 protected:
  [[nodiscard]] bool isRewritten(Type* type) const override {
    return type->isIntegerTy() && !isMachineWidth(type->getIntegerBitWidth()) &&
           type->getIntegerBitWidth() % 64 != 0;
  }

  Parts splitConstant(Constant* constant) override {
    Type* type = promoted(constant->getType());
    return {ConstantInt::get(type, constant->getUniqueInteger().zext(type->getIntegerBitWidth()))};
  }

  std::optional<Parts> rewrite(IRBuilder<>& builder, Instruction& instruction) override {
    Value* result = compute(builder, instruction);
    if (result == nullptr) return std::nullopt;
    if (!isRewritten(instruction.getType())) return Parts{result};
    const APInt ownBits = APInt::getLowBitsSet(result->getType()->getIntegerBitWidth(),
                                               instruction.getType()->getIntegerBitWidth());
    return Parts{builder.CreateAnd(result, ownBits)};
  }

 private:
  Type* promoted(Type* type) const {
    if (!isRewritten(type)) return type;
    const unsigned bits = type->getIntegerBitWidth();
    return type->getWithNewBitWidth(bits < 32 ? 32 : alignTo(bits, 64));
  }

  Value* extended(IRBuilder<>& builder, Value* value, bool isSigned) {
    Value* wide = partsOf(value).front();
    if (!isSigned || wide == value) return wide;
    const unsigned spare =
        wide->getType()->getIntegerBitWidth() - value->getType()->getIntegerBitWidth();
    return builder.CreateAShr(builder.CreateShl(wide, spare), spare);
  }

  Value* compute(IRBuilder<>& builder, Instruction& instruction) {
    const auto operand = [&](unsigned index, bool isSigned) {
      return extended(builder, instruction.getOperand(index), isSigned);
    };
    if (auto* test = dyn_cast<ICmpInst>(&instruction)) {
      return builder.CreateICmp(test->getPredicate(), operand(0, test->isSigned()),
                                operand(1, test->isSigned()));
    }
    if (auto* operation = dyn_cast<BinaryOperator>(&instruction)) {
      const Instruction::BinaryOps opcode = operation->getOpcode();
      const bool divides = opcode == Instruction::SDiv || opcode == Instruction::SRem;
      return builder.CreateBinOp(opcode, operand(0, divides || opcode == Instruction::AShr),
                                 operand(1, divides));
    }
    auto* conversion = dyn_cast<CastInst>(&instruction);
    if (conversion == nullptr || isa<BitCastInst>(conversion)) return nullptr;
    const bool isSigned = isa<SExtInst, SIToFPInst>(conversion);
    Type* type = promoted(conversion->getType());
    if (conversion->isIntegerCast())
      return builder.CreateIntCast(operand(0, isSigned), type, isSigned);
    return builder.CreateCast(conversion->getOpcode(), operand(0, isSigned), type);
  }
};

}  // namespace

Error promoteOddIntegers(Function& function, Context& context) { return Promoter().run(function); }

}  // namespace smelt::lower
