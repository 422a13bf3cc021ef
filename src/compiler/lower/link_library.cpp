#include "compiler/lower/link_library.h"

#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/lower/ir_helpers.h"

namespace smelt::lower {
using namespace llvm;
namespace {

bool callsLibrary(const Module& module, const Module& library) {
  return any_of(module, [&](const Function& function) {
    const Function* offered = library.getFunction(function.getName());
    return function.isDeclaration() && offered != nullptr && !offered->isDeclaration();
  });
}

bool staysACall(const Function& function) {
  const FunctionType* type = function.getFunctionType();
  return function.hasFnAttribute(Attribute::NoInline) && all_of(type->params(), isMachineScalar) &&
         (type->getReturnType()->isVoidTy() || isMachineScalar(type->getReturnType()));
}

void internalize(Module& module, const StringSet<>& linked) {
  for (const auto& name : linked) {
    GlobalValue* value = module.getNamedValue(name.getKey());
    if (value == nullptr || value->isDeclaration()) continue;
    value->setLinkage(GlobalValue::InternalLinkage);
    if (auto* object = dyn_cast<GlobalObject>(value)) object->setComdat(nullptr);
  }
}

}  // namespace

Error linkDeviceLibrary(Module& module, Context& context) {
  SMDiagnostic problem;
  std::unique_ptr<Module> library =
      getLazyIRFileModule(context.options.deviceLibrary, problem, module.getContext());
  if (!library) {
    return createStringError("cannot read " + context.options.deviceLibrary + ": " +
                             problem.getMessage());
  }
  if (!callsLibrary(module, *library)) return Error::success();

  for (Function& function : *library) {
    if (staysACall(function)) function.addFnAttr(keptCallAttribute);
  }
  // The library's tables are its own, not variables that the host could name.
  for (GlobalVariable& variable : library->globals()) variable.setExternallyInitialized(false);
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, internalize)) {
    return createStringError("cannot link " + context.options.deviceLibrary);
  }
  return Error::success();
}

}  // namespace smelt::lower
