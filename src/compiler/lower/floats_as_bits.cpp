#include "compiler/lower/floats_as_bits.h"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/expand_constant_expressions.h"
#include "compiler/lower/expand_integer_intrinsics.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/split_accesses.h"
#include "compiler/lower/split_composites.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

AttributeList withoutFloatClasses(AttributeList attributes, LLVMContext& llvmContext) {
  for (const unsigned index : attributes.indexes()) {
    attributes = attributes.removeAttributeAtIndex(llvmContext, index, Attribute::NoFPClass);
  }
  return attributes;
}

template <class Global>
void supersede(Global& old, Global& fresh) {
  fresh.copyAttributesFrom(&old);
  fresh.copyMetadata(&old, 0);
  fresh.takeName(&old);
  old.replaceAllUsesWith(&fresh);
  old.eraseFromParent();
}

class Lowering {
 public:
  explicit Lowering(const FloatsAsBits& floats) : floats_(floats) {}

  /// Runs early the passes that take vectors and structs apart, where those hold such floats.
  Error leaveOnlyScalars(Function& function, Context& context) const {
    const auto isComposite = [&](const Value* value) {
      return !floats_.isLowered(value->getType()) && changes(value->getType());
    };
    if (none_of(instructions(function), [&](const Instruction& each) {
          return isComposite(&each) || any_of(each.operands(), isComposite);
        })) {
      return Error::success();
    }
    expandConstantExpressions(function, context);
    if (Error error = splitAccesses(function, context)) return error;
    expandIntegerIntrinsics(function, context);
    return splitComposites(function, context);
  }

  /// Afterwards the floats are only moved, and cast to and from their bits.
  Error replaceOperations(Function& function) const {
    for (Instruction* instruction : collect(function)) {
      if (!computes(*instruction)) continue;
      IRBuilder<> builder(instruction);
      Value* result = floats_.compute(builder, *instruction);
      if (result == nullptr)
        return errorAt(*instruction, "this operation is not supported on " + floats_.plural);
      replace(*instruction, builder.CreateBitCast(result, instruction->getType()));
    }
    return Error::success();
  }

  void retype(Module& module) const {
    for (Function& function : make_early_inc_range(module)) {
      for (Instruction& instruction : instructions(function)) retypeInstruction(instruction);
      if (!changes(function.getFunctionType())) continue;
      function.isIntrinsic() ? function.eraseFromParent() : retypeSignature(function);
    }
    for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
      if (changes(variable.getValueType())) retypeVariable(variable);
    }
    for (Function& function : module) {
      replaceEach<BitCastInst>(function, [](IRBuilder<>&, BitCastInst& cast) {
        return cast.getSrcTy() == cast.getDestTy() ? cast.getOperand(0) : nullptr;
      });
    }
  }

 private:
  /// The type of the same layout with an integer for each such float.
  Type* lowered(Type* type) const {
    if (floats_.isLowered(type))
      return Type::getIntNTy(type->getContext(), type->getScalarSizeInBits());
    const SmallVector<Type*> parts =
        map_to_vector<6>(type->subtypes(), [&](Type* part) { return lowered(part); });
    if (equal(parts, type->subtypes())) return type;
    if (auto* vector = dyn_cast<VectorType>(type)) return VectorType::get(parts.front(), vector);
    if (type->isArrayTy()) return ArrayType::get(parts.front(), type->getArrayNumElements());
    if (auto* record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    return FunctionType::get(parts.front(), ArrayRef(parts).drop_front(), type->isFunctionVarArg());
  }

  bool changes(Type* type) const { return lowered(type) != type; }

  [[nodiscard]] bool computes(const Instruction& instruction) const {
    const auto isLowered = [&](const Value* value) { return floats_.isLowered(value->getType()); };
    if (!isLowered(&instruction) && none_of(instruction.operands(), isLowered)) return false;
    if (const auto* call = dyn_cast<CallInst>(&instruction)) return isa<IntrinsicInst>(call);
    if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      return update->isFloatingPointOperation();
    return !isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst, BitCastInst, ReturnInst>(
        instruction);
  }

  Constant* bitsOf(Constant* constant) const {
    Type* type = lowered(constant->getType());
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

  void retypeInstruction(Instruction& instruction) const {
    for (Use& operand : instruction.operands()) {
      if (auto* constant = dyn_cast<Constant>(operand)) operand.set(bitsOf(constant));
    }
    if (floats_.isLowered(instruction.getType())) {
      if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
      instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
      instruction.mutateType(lowered(instruction.getType()));
    }
    if (auto* local = dyn_cast<AllocaInst>(&instruction)) {
      local->setAllocatedType(lowered(local->getAllocatedType()));
    } else if (auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
      address->setSourceElementType(lowered(address->getSourceElementType()));
      address->setResultElementType(lowered(address->getResultElementType()));
    } else if (auto* call = dyn_cast<CallInst>(&instruction);
               call != nullptr && changes(call->getFunctionType())) {
      call->mutateFunctionType(cast<FunctionType>(lowered(call->getFunctionType())));
      call->setAttributes(withoutFloatClasses(call->getAttributes(), call->getContext()));
    }
  }

  void retypeSignature(Function& old) const {
    auto* type = cast<FunctionType>(lowered(old.getFunctionType()));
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

  void retypeVariable(GlobalVariable& old) const {
    Constant* initializer = old.hasInitializer() ? bitsOf(old.getInitializer()) : nullptr;
    supersede(old, *new GlobalVariable(*old.getParent(), lowered(old.getValueType()),
                                       old.isConstant(), old.getLinkage(), initializer, "", &old,
                                       old.getThreadLocalMode(), old.getAddressSpace()));
  }

  const FloatsAsBits& floats_;
};

}  // namespace

Error lowerToBits(Module& module, Context& context, const FloatsAsBits& floats) {
  const Lowering lowering(floats);
  for (Function& function : module) {
    if (Error error = lowering.leaveOnlyScalars(function, context)) return error;
    if (Error error = lowering.replaceOperations(function)) return error;
  }
  lowering.retype(module);
  return Error::success();
}

}  // namespace smelt::lower
