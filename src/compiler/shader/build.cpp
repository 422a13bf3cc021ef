#include "compiler/shader/build.h"

#include "compiler/lower/context.h"
#include "compiler/lower/ir_helpers.h"
#include "compiler/shader/structure.h"
#include "compiler/source_error.h"

namespace smelt::shader {
namespace {

/// SPIR-V allows 1023, and later passes add a few.
constexpr size_t maxNesting = 1000;

size_t nestingOf(const Region& region) {
  size_t most = 0;
  for (const Instruction* each : region) {
    if (each->op == Op::If || each->op == Op::Loop)
      most = std::max({most, nestingOf(each->body) + 1, nestingOf(each->otherwise) + 1});
  }
  return most;
}

llvm::Error addFunction(llvm::Function& source, Module& module, Callees& built) {
  if (source.isDeclaration() || built.contains(&source)) return llvm::Error::success();
  for (const llvm::CallInst* call : lower::collect<llvm::CallInst>(source)) {
    if (llvm::Error error = addFunction(*call->getCalledFunction(), module, built)) return error;
  }
  Function& function = module.functions.emplace_back();
  function.name = source.getName();
  function.isKernel = lower::isKernel(source);
  function.result = translateType(source.getReturnType());
  built[&source] = &function;

  Translator translator(source, function, built);
  structure(source, function, translator);
  if (const llvm::Instruction* unsupported = translator.unsupported()) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(unsupported);
    const llvm::StringRef name =
        call != nullptr ? call->getCalledFunction()->getName() : unsupported->getOpcodeName();
    return errorAt(*unsupported, "the operation '" + name + "' is not supported for this type");
  }
  if (nestingOf(function.body) > maxNesting) {
    return errorAt(source, "this kernel's branches and loops nest more than " +
                               llvm::Twine(maxNesting) + " deep once its calls are inlined");
  }
  return llvm::Error::success();
}

}  // namespace

llvm::Expected<Module> build(llvm::Module& source) {
  Module module;
  Callees built;
  for (llvm::Function& function : source) {
    if (!lower::isKernel(function)) continue;
    if (llvm::Error error = addFunction(function, module, built)) return error;
  }
  return module;
}

}  // namespace smelt::shader
