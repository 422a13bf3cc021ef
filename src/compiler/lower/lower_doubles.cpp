#include "compiler/lower/lower_doubles.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/double_operations.h"
#include "compiler/lower/expand_constant_expressions.h"
#include "compiler/lower/expand_integer_intrinsics.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/split_accesses.h"
#include "compiler/lower/split_composites.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

/// The type of the same layout with an integer for each double.
Type* withoutDoubles(Type* type) {
  if (type->isDoubleTy()) return Type::getInt64Ty(type->getContext());
  const SmallVector<Type*> parts = map_to_vector<6>(type->subtypes(), withoutDoubles);
  if (equal(parts, type->subtypes())) return type;
  if (auto* vector = dyn_cast<VectorType>(type)) return VectorType::get(parts.front(), vector);
  if (type->isArrayTy()) return ArrayType::get(parts.front(), type->getArrayNumElements());
  if (auto* record = dyn_cast<StructType>(type))
    return StructType::get(type->getContext(), parts, record->isPacked());
  return FunctionType::get(parts.front(), ArrayRef(parts).drop_front(), type->isFunctionVarArg());
}

bool holdsDoubles(Type* type) { return withoutDoubles(type) != type; }

bool isCompositeOfDoubles(const Value* value) {
  return !value->getType()->isDoubleTy() && holdsDoubles(value->getType());
}

/// Runs early the passes that take vectors and structs apart, where those hold doubles.
Error leaveOnlyScalars(Function& function, Context& context) {
  if (none_of(instructions(function), [](const Instruction& each) {
        return isCompositeOfDoubles(&each) || any_of(each.operands(), isCompositeOfDoubles);
      })) {
    return Error::success();
  }
  expandConstantExpressions(function, context);
  if (Error error = splitAccesses(function, context)) return error;
  expandIntegerIntrinsics(function, context);
  return splitComposites(function, context);
}

bool computesWithDoubles(const Instruction& instruction) {
  const auto isDouble = [](const Value* value) { return value->getType()->isDoubleTy(); };
  if (!isDouble(&instruction) && none_of(instruction.operands(), isDouble)) return false;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return isa<IntrinsicInst>(call);
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return update->isFloatingPointOperation();
  return !isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst, ReturnInst>(
      instruction);
}

/// Afterwards doubles are only moved, and cast to and from their bits.
Error replaceOperations(Function& function) {
  for (Instruction* instruction : collect(function)) {
    if (!computesWithDoubles(*instruction)) continue;
    IRBuilder<> builder(instruction);
    Value* result = computeOnBits(builder, *instruction);
    if (result == nullptr)
      return errorAt(*instruction, "this operation is not supported on doubles");
    replace(*instruction, builder.CreateBitCast(result, instruction->getType()));
  }
  return Error::success();
}

Constant* bitsOf(Constant* constant) {
  Type* type = withoutDoubles(constant->getType());
  if (type == constant->getType()) return constant;
  if (isa<UndefValue>(constant)) return UndefValue::get(type);
  if (constant->isNullValue()) return Constant::getNullValue(type);
  if (!type->isAggregateType()) return ConstantExpr::getBitCast(constant, type);
  SmallVector<Constant*> elements;
  while (Constant* element = constant->getAggregateElement(elements.size())) {
    elements.push_back(bitsOf(element));
  }
  if (auto* array = dyn_cast<ArrayType>(type)) return ConstantArray::get(array, elements);
  return ConstantStruct::get(cast<StructType>(type), elements);
}

AttributeList withoutFloatClasses(AttributeList attributes, LLVMContext& llvmContext) {
  for (const unsigned index : attributes.indexes()) {
    attributes = attributes.removeAttributeAtIndex(llvmContext, index, Attribute::NoFPClass);
  }
  return attributes;
}

void retypeInstruction(Instruction& instruction) {
  for (Use& operand : instruction.operands()) {
    if (auto* constant = dyn_cast<Constant>(operand)) operand.set(bitsOf(constant));
  }
  if (instruction.getType()->isDoubleTy()) {
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
    instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
    instruction.mutateType(withoutDoubles(instruction.getType()));
  }
  if (auto* local = dyn_cast<AllocaInst>(&instruction)) {
    local->setAllocatedType(withoutDoubles(local->getAllocatedType()));
  } else if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
    address->setSourceElementType(withoutDoubles(address->getSourceElementType()));
    address->setResultElementType(withoutDoubles(address->getResultElementType()));
  } else if (auto* call = dyn_cast<CallInst>(&instruction);
             call != nullptr && holdsDoubles(call->getFunctionType())) {
    call->mutateFunctionType(cast<FunctionType>(withoutDoubles(call->getFunctionType())));
    call->setAttributes(withoutFloatClasses(call->getAttributes(), call->getContext()));
  }
}

template <class Global>
void supersede(Global& old, Global& fresh) {
  fresh.copyAttributesFrom(&old);
  fresh.copyMetadata(&old, 0);
  fresh.takeName(&old);
  old.replaceAllUsesWith(&fresh);
  old.eraseFromParent();
}

void retypeSignature(Function& old) {
  auto* type = cast<FunctionType>(withoutDoubles(old.getFunctionType()));
  Function* fresh = Function::Create(type, old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), fresh);
  fresh->splice(fresh->begin(), &old);
  for (auto [before, after] : zip(old.args(), fresh->args())) {
    before.mutateType(after.getType());
    before.replaceAllUsesWith(&after);
    after.takeName(&before);
  }
  old.setAttributes(withoutFloatClasses(old.getAttributes(), old.getContext()));
  supersede(old, *fresh);
}

void retypeVariable(GlobalVariable& old) {
  supersede(old, *new GlobalVariable(*old.getParent(), withoutDoubles(old.getValueType()),
                                     old.isConstant(), old.getLinkage(),
                                     old.hasInitializer() ? bitsOf(old.getInitializer()) : nullptr,
                                     "", &old, old.getThreadLocalMode(), old.getAddressSpace()));
}

void retype(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    for (Instruction& instruction : instructions(function)) retypeInstruction(instruction);
    if (!holdsDoubles(function.getFunctionType())) continue;
    function.isIntrinsic() ? function.eraseFromParent() : retypeSignature(function);
  }
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (holdsDoubles(variable.getValueType())) retypeVariable(variable);
  }
  for (Function& function : module) {
    replaceEach<BitCastInst>(function, [](IRBuilder<>&, BitCastInst& cast) {
      return cast.getSrcTy() == cast.getDestTy() ? cast.getOperand(0) : nullptr;
    });
  }
}

}  // namespace

Error lowerDoubles(Module& module, Context& context) {
  if (context.target.hasDoubles) return Error::success();
  for (Function& function : module) {
    if (Error error = leaveOnlyScalars(function, context)) return error;
    if (Error error = replaceOperations(function)) return error;
  }
  retype(module);
  return Error::success();
}

}  // namespace smelt::lower
