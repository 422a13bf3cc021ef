// What takes the place of the checks when kernels are timed.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>

#include "shader/abi.h"
#include "shader/compiler/passes.h"

namespace standin::shader::compiler {

using namespace llvm;

namespace {

Value* loadBuiltin(Instruction& call) {
  const auto argument = [&](unsigned index) {
    return cast<ConstantInt>(call.getOperand(index))->getZExtValue();
  };
  const uint64_t offset =
      offsetof(abi::Inputs, builtins) + argument(0) * sizeof(Size) + argument(1) * sizeof(uint32_t);
  Function& entry = *call.getFunction();
  IRBuilder<> builder(&*entry.front().getFirstNonPHIOrDbgOrAlloca());
  Value* address = builder.CreateConstGEP1_64(builder.getInt8Ty(), entry.getArg(0), offset);
  LoadInst* value = builder.CreateLoad(call.getType(), address);
  // Joined with its neighbour, it would stall on the runner's separate stores.
  value->setAtomic(AtomicOrdering::Unordered);
  return value;
}

Value* reciprocalRoot(Instruction& call) {
  IRBuilder<> builder(&call);
  return builder.CreateFDiv(ConstantFP::get(call.getType(), 1),
                            builder.CreateUnaryIntrinsic(Intrinsic::sqrt, call.getOperand(0)));
}

}  // namespace

void inlineEverything(Module& module) {
  for (Function& function : module) {
    if (!function.hasFnAttribute(Attribute::NoInline)) function.addFnAttr(Attribute::AlwaysInline);
  }
}

Constant* storageOfRegion(Module& module, uint64_t region, Type* pointer) {
  Type* bytes = ArrayType::get(Type::getInt8Ty(module.getContext()), maxThreadgroupBytes);
  GlobalVariable* storage = module.getOrInsertGlobal("region" + std::to_string(region), bytes);
  // Visible, so that the optimiser expects it to change while a thread waits.
  storage->setVisibility(GlobalValue::ProtectedVisibility);
  storage->setInitializer(Constant::getNullValue(bytes));
  storage->setAlignment(Align(32));
  return ConstantExpr::getPointerBitCastOrAddrSpaceCast(storage, pointer);
}

void foldConstants(Module& module, StringRef values) {
  for (const StringRef each : split(values, ',')) {
    const auto [index, digits] = each.split(':');
    GlobalVariable* variable = module.getNamedGlobal((abi::constantPrefix + index).str());
    if (variable == nullptr) continue;
    Constant* bytes = ConstantDataArray::getString(module.getContext(), fromHex(digits), false);
    for (User* user : make_early_inc_range(variable->users())) {
      if (!isa<LoadInst>(user)) continue;
      if (Constant* value =
              ConstantFoldLoadFromConst(bytes, user->getType(), module.getDataLayout()))
        user->replaceAllUsesWith(value);
    }
  }
}

void replaceCheapHostCalls(Module& module) {
  for (Instruction* call : instructionsOf(module)) {
    const bool isInEntry = call->getFunction()->getName().starts_with(abi::entryPrefix);
    Value* value = nullptr;
    if (isHostCall(*call, "builtin") && isInEntry) value = loadBuiltin(*call);
    if (isHostCall(*call, "rsqrt")) value = reciprocalRoot(*call);
    if (value == nullptr) continue;
    call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
}

}  // namespace standin::shader::compiler
