#include "compiler/lower/use_software_arithmetic.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/primitives.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// Applies a scalar `expand` to each element of the operands.
template <class Expand>
Value* elementwise(IRBuilder<>& builder, Instruction& instruction, Expand expand) {
  auto* call = dyn_cast<CallInst>(&instruction);
  const SmallVector<Value*> operands(call != nullptr ? call->args() : instruction.operands());
  auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  if (vector == nullptr) return expand(operands);
  Value* result = PoisonValue::get(vector);
  for (uint64_t i = 0; i < vector->getNumElements(); ++i) {
    const SmallVector<Value*> elements = map_to_vector<6>(
        operands, [&](Value* each) { return builder.CreateExtractElement(each, i); });
    result = builder.CreateInsertElement(result, expand(elements), i);
  }
  return result;
}

Value* callRoutine(IRBuilder<>& builder, Instruction& instruction, const Twine& name) {
  return elementwise(builder, instruction, [&](ArrayRef<Value*> operands) {
    return callLibrary(builder, "__smelt_" + name, instruction.getType()->getScalarType(),
                       operands);
  });
}

StringRef suffixOf(const Type* real) {
  return real->getScalarType()->isFloatTy() ? "_f32" : "_f64";
}

Value* convertWide(IRBuilder<>& builder, Instruction& conversion) {
  Type* from = conversion.getOperand(0)->getType();
  if (conversion.getType()->isIntegerTy(128) && from->isFloatingPointTy()) {
    const bool isSigned = cast<IntrinsicInst>(conversion).getIntrinsicID() == Intrinsic::fptosi_sat;
    return callRoutine(builder, conversion,
                       (isSigned ? "i128_from" : "u128_from") + suffixOf(from));
  }
  if (!from->isIntegerTy(128)) return nullptr;
  return callRoutine(
      builder, conversion,
      (isa<SIToFPInst>(conversion) ? "i128_to" : "u128_to") + suffixOf(conversion.getType()));
}

/// A processor has no instruction for these, so it gets the accurate functions.
Value* computeAccurately(IRBuilder<>& builder, Instruction& call, Primitive primitive) {
  const auto use = [&](StringRef name) {
    return callLibrary(builder, name, call.getType(), call.getOperand(0));
  };
  switch (primitive) {
    case Primitive::ApproxExp2:
      return use("__nv_exp2f");
    case Primitive::ApproxLog2:
      return use("__nv_log2f");
    case Primitive::ApproxSin:
      return use("__nv_sinf");
    case Primitive::ApproxCos:
      return use("__nv_cosf");
    default:
      return nullptr;
  }
}

Value* substitute(IRBuilder<>& builder, Instruction& instruction, const Context& context) {
  const Target& target = context.target;
  if (const std::optional<Primitive> primitive = primitiveOf(instruction)) {
    return target.isCpu ? computeAccurately(builder, instruction, *primitive) : nullptr;
  }
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  const Intrinsic::ID id = call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat ||
      isa<SIToFPInst, UIToFPInst>(instruction)) {
    return convertWide(builder, instruction);
  }
  if (!target.hasDoubles && instruction.getType()->getScalarType()->isDoubleTy()) return nullptr;
  if (id == Intrinsic::fma && !target.hasFusedMultiplyAdd) {
    return callRoutine(builder, instruction, "soft_fma" + suffixOf(instruction.getType()));
  }
  if (target.hasExactDivide || !instruction.getType()->getScalarType()->isFloatTy()) return nullptr;
  const StringRef method = target.hasFusedMultiplyAdd ? "refined_" : "soft_";
  if (instruction.getOpcode() == Instruction::FDiv && !instruction.hasApproxFunc()) {
    return callRoutine(builder, instruction, method + "divide");
  }
  if (id == Intrinsic::sqrt && !instruction.hasApproxFunc()) {
    return callRoutine(builder, instruction, method + "sqrt");
  }
  return nullptr;
}

}  // namespace

void useSoftwareArithmetic(Function& function, Context& context) {
  replaceEach(function, [&](IRBuilder<>& builder, Instruction& instruction) {
    return substitute(builder, instruction, context);
  });
}

}  // namespace smelt::lower
