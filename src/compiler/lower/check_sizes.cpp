#include "compiler/lower/check_sizes.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Demangle/Demangle.h>

#include "compiler/lower/ir_helpers.h"
#include "compiler/lower/layout_globals.h"
#include "compiler/lower/link_library.h"
#include "compiler/source_error.h"

namespace smelt::lower {
using namespace llvm;
namespace {

constexpr uint64_t maxOperations = uint64_t{1} << 22;
constexpr uint64_t maxLanes = 4096;
constexpr uint64_t maxVariableBytes = uint64_t{1} << 40;
constexpr uint64_t maxInitialBytes = uint64_t{1} << 30;

using Sizes = DenseMap<const Function*, uint64_t>;

/// An operation on a struct or a vector becomes one for each of its words.
uint64_t sizeOf(const Instruction& instruction, const Sizes& known) {
  if (const auto* call = dyn_cast<CallBase>(&instruction)) {
    const Function* callee = call->getCalledFunction();
    if (known.contains(callee) && !callee->hasFnAttribute(keptCallAttribute))
      return known.at(callee);
  }
  Type* type = instruction.getType();
  if (!type->isSized() || isa<InsertValueInst, InsertElementInst>(instruction)) return 1;
  return divideCeil(instruction.getDataLayout().getTypeAllocSize(type), sizeof(uint64_t));
}

/// How many operations each function has once its callees are inlined.
Sizes inlinedSizes(Module& module) {
  Sizes sizes;
  CallGraph graph(module);
  // Callees come first. Functions that call one another become one, which holds each of them once.
  for (auto set = scc_begin(&graph); !set.isAtEnd(); ++set) {
    auto functions = map_to_vector(*set, [](CallGraphNode* node) { return node->getFunction(); });
    erase_if(functions, [](Function* each) { return each == nullptr || each->isDeclaration(); });
    uint64_t size = 0;
    for (Function* function : functions) {
      for (const Instruction& instruction : instructions(*function))
        size = SaturatingAdd(size, sizeOf(instruction, sizes));
    }
    for (const Function* function : functions) sizes[function] = size;
  }
  return sizes;
}

Error checkInstruction(const Instruction& instruction) {
  const auto* vector = dyn_cast<FixedVectorType>(instruction.getType());
  if (vector != nullptr && vector->getNumElements() > maxLanes)
    return errorAt(instruction, "this vector has more than " + Twine(maxLanes) + " elements");
  const auto* local = dyn_cast<AllocaInst>(&instruction);
  if (local != nullptr &&
      local->getDataLayout().getTypeAllocSize(local->getAllocatedType()) > maxVariableBytes) {
    return errorAt(instruction, "a local variable takes more than 1 TiB");
  }
  return Error::success();
}

const Instruction* findUse(const Value& value) {
  for (const User* user : value.users()) {
    if (const auto* instruction = dyn_cast<Instruction>(user)) return instruction;
    if (const Instruction* found = isa<ConstantExpr>(user) ? findUse(*user) : nullptr) return found;
  }
  return nullptr;
}

/// Only instructions have lines.
Error errorAtUse(const GlobalVariable& variable, const Twine& problem) {
  const std::string text = ("'" + demangle(variable.getName()) + "' " + problem).str();
  if (const Instruction* use = findUse(variable)) return errorAt(*use, text);
  return make_error<SourceError>(variable.getParent()->getSourceFileName(), text);
}

Error checkVariables(const Module& module) {
  uint64_t initialBytes = 0;
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration()) continue;
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    if (bytes > maxVariableBytes) return errorAtUse(variable, "takes more than 1 TiB");
    if (!startsAsZero(&variable)) initialBytes += bytes;
    if (initialBytes > maxInitialBytes)
      return errorAtUse(variable, "brings the variables that do not start as zero past 1 GiB");
  }
  return Error::success();
}

}  // namespace

Error checkSizes(Module& module, Context& context) {
  if (Error error = checkVariables(module)) return error;
  const Sizes sizes = inlinedSizes(module);
  for (Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      if (Error error = checkInstruction(instruction)) return error;
    }
    if (isKernel(function) && sizes.lookup(&function) > maxOperations) {
      return errorAt(function, "this kernel has more than " + Twine(maxOperations) +
                                   " operations once its calls are inlined");
    }
  }
  return Error::success();
}

}  // namespace smelt::lower
