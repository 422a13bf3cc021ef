#include "compiler/lower/widen_narrow_arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/memory.h"
#include "image/launch_abi.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// A driver cannot know that a grid has fewer than 2^31 columns.
Value* hiddenZero(IRBuilder<>& builder) {
  const uint64_t columns = offsetof(image::LaunchHeader, gridDim);
  return builder.CreateLShr(loadArgument(builder, builder.getInt32Ty(), columns), 31);
}

Value* widen(IRBuilder<>& builder, Instruction& instruction) {
  if (!isa<BinaryOperator, ICmpInst, MinMaxIntrinsic>(instruction)) return nullptr;
  Type* type = instruction.getOperand(0)->getType();
  if (!type->isIntegerTy(8) && !type->isIntegerTy(16)) return nullptr;
  const auto* test = dyn_cast<ICmpInst>(&instruction);
  const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
  const bool isSigned = (test != nullptr && test->isSigned()) ||
                        (extreme != nullptr && extreme->isSigned()) ||
                        is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                                     instruction.getOpcode());
  Value* left = builder.CreateIntCast(instruction.getOperand(0), builder.getInt32Ty(), isSigned);
  Value* right = builder.CreateIntCast(instruction.getOperand(1), builder.getInt32Ty(), isSigned);
  if (test != nullptr) return builder.CreateICmp(test->getPredicate(), left, right);
  // The driver narrows a negation again if it sees one.
  if (isKernel(*instruction.getFunction()) && instruction.getOpcode() == Instruction::Sub &&
      left == builder.getInt32(0))
    left = hiddenZero(builder);
  Value* result =
      extreme != nullptr
          ? builder.CreateBinaryIntrinsic(extreme->getIntrinsicID(), left, right)
          : builder.CreateBinOp(cast<BinaryOperator>(instruction).getOpcode(), left, right);
  return builder.CreateTrunc(result, type);
}

}  // namespace

void widenNarrowArithmetic(Function& function, Context& context) {
  if (!context.target.isCpu) replaceEach(function, widen);
}

}  // namespace smelt::lower
