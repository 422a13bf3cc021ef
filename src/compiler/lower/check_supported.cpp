#include "compiler/lower/check_supported.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/lower/expand_ptx.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/link_library.h"
#include "compiler/lower/memory.h"
#include "compiler/lower/primitives.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

Error checkCall(const CallBase& call) {
  if (call.isInlineAsm()) return errorAt(call, "asm goto is not supported");
  if (const Attribute problem = call.getFnAttr(problemAttribute); problem.isValid())
    return errorAt(call, problem.getValueAsString());
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr) return errorAt(call, "this call does not match the type of its function");
  if (callee->isTargetIntrinsic()) {
    return errorAt(call, "the intrinsic '" + callee->getName() + "' is not supported");
  }
  if (callee->isIntrinsic() || primitiveOf(call) || callee->hasFnAttribute(keptCallAttribute)) {
    return Error::success();
  }
  const std::string name = demangle(callee->getName());
  if (!callee->isDeclaration()) return errorAt(call, "cannot inline this call of '" + name + "'");
  return errorAt(call, "device function '" + name + "' is not defined in this file");
}

const GlobalVariable* findUndefinedVariable(const Value* operand) {
  if (const auto* variable = dyn_cast<GlobalVariable>(operand)) {
    const bool isShared = variable->getAddressSpace() == static_cast<unsigned>(Space::Shared);
    return variable->isDeclaration() && !isShared ? variable : nullptr;
  }
  if (const auto* expression = dyn_cast<ConstantExpr>(operand)) {
    for (const Value* inner : expression->operands()) {
      if (const GlobalVariable* found = findUndefinedVariable(inner)) return found;
    }
  }
  return nullptr;
}

Error checkInstruction(const Instruction& instruction) {
  for (const Value* operand : instruction.operands()) {
    if (const GlobalVariable* variable = findUndefinedVariable(operand)) {
      return errorAt(instruction, "device variable '" + demangle(variable->getName()) +
                                      "' is not defined in this file");
    }
  }
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return checkCall(*call);
  if (const auto* local = dyn_cast<AllocaInst>(&instruction); local && !local->isStaticAlloca()) {
    return errorAt(instruction, "a local array of variable size is not supported");
  }
  if (isa<IndirectBrInst>(instruction))
    return errorAt(instruction, "computed goto is not supported");
  if (isa<VAArgInst>(instruction)) return errorAt(instruction, "va_arg is not supported");
  return Error::success();
}

}  // namespace

Error checkSupported(Function& function, Context& context) {
  for (const Instruction& instruction : instructions(function)) {
    if (Error error = checkInstruction(instruction)) return error;
  }
  return Error::success();
}

}  // namespace smelt::lower
