#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "shader/abi.h"
#include "shader/compiler/passes.h"

namespace standin::shader::compiler {
namespace {

using namespace llvm;

void publish(GlobalValue& value, const Twine& name) {
  value.setName(name);
  value.setLinkage(GlobalValue::ExternalLinkage);
  value.setVisibility(GlobalValue::ProtectedVisibility);
}

// An empty abi::Entry.
Function* addFunction(Module& module, const Twine& name) {
  LLVMContext& context = module.getContext();
  Function* function = Function::Create(
      FunctionType::get(Type::getVoidTy(context), PointerType::getUnqual(context), false),
      GlobalValue::ExternalLinkage, "", module);
  publish(*function, name);
  function->addFnAttr("denormal-fp-math", "preserve-sign,preserve-sign");
  ReturnInst::Create(context, BasicBlock::Create(context, "", function));
  return function;
}

Functions calledFrom(ArrayRef<Function*> roots) {
  Functions found(roots.begin(), roots.end());
  for (size_t next = 0; next < found.size(); ++next) {
    for (Instruction& instruction : instructions(*found[next])) {
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (call != nullptr && call->getCalledFunction()) found.insert(call->getCalledFunction());
    }
  }
  return found;
}

bool isUsedIn(GlobalVariable& variable, const Functions& functions) {
  convertUsersOfConstantsToInstructions(&variable);
  return any_of(variable.users(), [&](User* user) {
    auto* instruction = dyn_cast<Instruction>(user);
    return instruction != nullptr && functions.contains(instruction->getFunction());
  });
}

// The runner calls it before each dispatch, since function constants are run-time values here.
Function* addInitialiser(Module& module) {
  Function* initialiser = addFunction(module, abi::initialiserSymbol);
  if (GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors")) {
    IRBuilder<> builder(initialiser->front().getTerminator());
    for (const Use& entry : list->getInitializer()->operands()) {
      builder.CreateCall(cast<Function>(cast<Constant>(entry)->getOperand(1)));
    }
    list->eraseFromParent();
  }
  return initialiser;
}

Value* loadArgument(IRBuilder<>& builder, Value* inputs, const Parameter& parameter, Type* type,
                    RegionPlacer& place) {
  const uint64_t index = parameter.argument.index;
  const auto load = [&](Type* stored, uint64_t offset) {
    return builder.CreateAlignedLoad(
        stored, builder.CreateConstGEP1_64(builder.getInt8Ty(), inputs, offset), Align(4));
  };
  if (parameter.kind == Parameter::Threadgroup) {
    return place(*builder.GetInsertBlock()->getModule(), index, type);
  }
  if (parameter.kind == Parameter::Buffer) {
    return load(type, offsetof(abi::Inputs, buffers) + index * sizeof(uint64_t));
  }
  return builder.CreateTrunc(
      load(type->getWithNewBitWidth(32), offsetof(abi::Inputs, builtins) + index * sizeof(Size)),
      type);
}

void describe(const Parameter& parameter, raw_ostream& description) {
  if (parameter.kind == Parameter::Builtin) return;
  const BufferArgument& argument = parameter.argument;
  description << (parameter.kind == Parameter::Buffer ? "buffer " : "threadgroup ")
              << argument.index << ' ' << argument.bytes << ' ' << argument.alignment << ' '
              << argument.name << '\n';
}

// Each function gets a copy of a built-in input, which it fills by asking the runner.
void defineGlobal(GlobalVariable& variable, const Parameter& parameter, RegionPlacer& place) {
  Type* type = variable.getValueType();
  const uint32_t index = parameter.argument.index;
  if (parameter.kind == Parameter::Threadgroup) {
    variable.setInitializer(place(*variable.getParent(), index, type));
    variable.setLinkage(GlobalValue::InternalLinkage);
    return;
  }
  convertUsersOfConstantsToInstructions(&variable);
  DenseMap<Function*, Value*> copies;
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr) continue;
    Value*& copy = copies[user->getFunction()];
    if (copy == nullptr) {
      IRBuilder<> builder(&*user->getFunction()->front().getFirstNonPHIOrDbgOrAlloca());
      const auto* lanes = dyn_cast<FixedVectorType>(type);
      copy = builder.CreateAlloca(type);
      for (unsigned axis = 0; axis < (lanes != nullptr ? lanes->getNumElements() : 1); ++axis) {
        CallInst* value = callHost(builder, "builtin", builder.getInt32Ty(),
                                   {builder.getInt32(index), builder.getInt32(axis)});
        value->setDoesNotAccessMemory();
        value->addFnAttr(Attribute::WillReturn);
        builder.CreateStore(builder.CreateTrunc(value, type->getScalarType()),
                            builder.CreateConstGEP1_32(type->getScalarType(), copy, axis));
      }
      copy = builder.CreateAddrSpaceCast(copy, variable.getType());
    }
    use.set(copy);
  }
}

void addEntry(Function& kernel, const KernelSignature& signature, RegionPlacer& place,
              raw_ostream& description) {
  Function* entry = addFunction(*kernel.getParent(), abi::entryPrefix + Twine(signature.name));
  IRBuilder<> builder(entry->front().getTerminator());
  SmallVector<Value*> arguments;
  for (const auto& [parameter, formal] : zip_equal(signature.parameters, kernel.args())) {
    arguments.push_back(
        loadArgument(builder, entry->getArg(0), parameter, formal.getType(), place));
    describe(parameter, description);
  }
  builder.CreateCall(&kernel, arguments)->setAttributes(kernel.getAttributes());
}

void placeThreadgroupVariables(Module& module, const Functions& users, RegionPlacer& place,
                               raw_ostream& description) {
  uint64_t region = bufferSlots;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != unsigned(abi::Space::Threadgroup) &&
        !variable.getName().contains(threadgroupStorage))
      continue;
    if (!isUsedIn(variable, users)) continue;
    description << "variable " << module.getDataLayout().getTypeAllocSize(variable.getValueType())
                << ' ' << variable.getAlign().valueOrOne().value() << '\n';
    variable.replaceAllUsesWith(place(module, region++, variable.getType()));
  }
}

// A constant is optional if the source asks whether it is defined.
bool isRequired(GlobalVariable* constant, const Functions& users) {
  return constant != nullptr && isUsedIn(*constant, users) &&
         none_of(constant->users(), [](User* user) { return isHostCall(*user, "is_defined"); });
}

void defineConstant(Module& module, const ConstantSignature& signature, raw_ostream& description) {
  const FunctionConstant& constant = signature.constant;
  description << "constant " << constant.index << ' ' << constant.bytes << ' ' << constant.type
              << ' ' << constant.name << '\n';
  GlobalVariable* variable = module.getNamedGlobal(signature.symbol);
  if (variable == nullptr) return;
  variable->setInitializer(Constant::getNullValue(variable->getValueType()));
  variable->setConstant(false);
  publish(*variable, abi::constantPrefix + Twine(constant.index));
}

}  // namespace

Constant* addressOfRegion(Module& module, uint64_t region, Type* pointer) {
  Type* wide = Type::getInt64Ty(module.getContext());
  return ConstantExpr::getIntToPtr(ConstantInt::get(wide, abi::threadgroupAddress(region)),
                                   pointer);
}

void addEntryPoints(Module& module, const Signatures& signatures, const Functions& waiting,
                    RegionPlacer& place) {
  for (GlobalObject& object : module.global_objects()) {
    if (object.isDeclaration() || object.hasAppendingLinkage()) continue;
    object.setLinkage(GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
  }
  Function* initialiser = addInitialiser(module);

  std::string text;
  raw_string_ostream description(text);
  for (const KernelSignature& signature : signatures.kernels) {
    Function* kernel = module.getFunction(signature.symbol);
    description << "kernel " << signature.maxTotalThreads << ' ' << int{waiting.contains(kernel)}
                << ' ' << signature.name << '\n';
    addEntry(*kernel, signature, place, description);
    const Functions users = calledFrom({kernel, initialiser});
    placeThreadgroupVariables(module, users, place, description);
    for (const GlobalInput& input : signatures.globals) {
      GlobalVariable* variable = module.getNamedGlobal(input.symbol);
      if (variable != nullptr && isUsedIn(*variable, users)) describe(input.parameter, description);
    }
    for (const ConstantSignature& constant : signatures.constants) {
      if (!isRequired(module.getNamedGlobal(constant.symbol), users)) continue;
      description << "requires " << constant.constant.index << '\n';
    }
  }
  for (const ConstantSignature& constant : signatures.constants) {
    defineConstant(module, constant, description);
  }
  for (const GlobalInput& input : signatures.globals) {
    if (GlobalVariable* variable = module.getNamedGlobal(input.symbol))
      defineGlobal(*variable, input.parameter, place);
  }
  Constant* contents = ConstantDataArray::getString(module.getContext(), text);
  publish(*new GlobalVariable(module, contents->getType(), true, GlobalValue::ExternalLinkage,
                              contents),
          abi::descriptionSymbol);
}

}  // namespace standin::shader::compiler
