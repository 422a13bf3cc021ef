#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "shader/abi.h"
#include "shader/compiler/passes.h"

namespace standin::shader::compiler {

using namespace llvm;

CallInst* callHost(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](Value* value) { return value->getType(); });
  const FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (abi::hostCallPrefix + name).str(), FunctionType::get(result, types, false));
  CallInst* call = builder.CreateCall(callee, arguments);
  call->setDoesNotThrow();
  return call;
}

bool isHostCall(const Value& value, StringRef name) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (call == nullptr) return false;
  StringRef callee = call->getCalledOperand()->getName();
  return callee.consume_front(abi::hostCallPrefix) && callee == name;
}

void fault(Instruction& place, StringRef message) {
  IRBuilder<> builder(&place);
  callHost(builder, "fault", builder.getVoidTy(),
           {builder.CreateGlobalString(message), builder.getInt32(lineOf(place))})
      ->setDoesNotReturn();
}

void faultIf(Value* condition, Instruction& place, StringRef message) {
  if (const auto* known = dyn_cast<Constant>(condition); known && known->isNullValue()) return;
  if (condition->getType()->isVectorTy()) condition = IRBuilder<>(&place).CreateOrReduce(condition);
  Instruction* end = SplitBlockAndInsertIfThen(condition, &place, /*Unreachable=*/true);
  end->setDebugLoc(place.getDebugLoc());
  fault(*end, message);
}

uint32_t lineOf(const Instruction& instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

std::vector<Instruction*> instructionsOf(Module& module) {
  std::vector<Instruction*> all;
  for (Function& function : module) append_range(all, make_pointer_range(instructions(function)));
  return all;
}

void linkHostCalls(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    if (!function.getName().starts_with(abi::hostCallPrefix)) continue;
    auto* slot = new GlobalVariable(module, function.getType(), false, GlobalValue::ExternalLinkage,
                                    Constant::getNullValue(function.getType()));
    slot->takeName(&function);
    slot->setVisibility(GlobalValue::ProtectedVisibility);
    for (Use& use : make_early_inc_range(function.uses())) {
      use.set(IRBuilder<>(cast<Instruction>(use.getUser())).CreateLoad(function.getType(), slot));
    }
    function.eraseFromParent();
  }
}

}  // namespace standin::shader::compiler
