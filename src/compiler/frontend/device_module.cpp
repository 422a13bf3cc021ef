#include "compiler/frontend/device_module.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/clang_pass.h"
#include "compiler/frontend/device_build.h"
#include "compiler/frontend/module_interface.h"
#include "compiler/llvm_passes.h"

namespace smelt {
namespace {

/// The rest of such a variable's name is its expression, in hexadecimal.
constexpr llvm::StringLiteral namePrefix = "__smelt_named_";

/// Reads and removes the variables of `namingCode`.
llvm::Expected<std::map<std::string, std::string>> takeSymbols(llvm::Module& module) {
  llvm::removeFromUsedLists(
      module, [](llvm::Constant* used) { return used->getName().starts_with(namePrefix); });
  std::map<std::string, std::string> symbols;
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    llvm::StringRef name = variable.getName();
    if (!name.consume_front(namePrefix)) continue;
    const std::string expression = llvm::fromHex(name);
    const llvm::Value* named = variable.getInitializer()->stripPointerCasts();
    if (!named->hasName())
      return llvm::createStringError("'" + expression + "' names no kernel or variable");
    symbols[expression] = named->getName();
    variable.removeDeadConstantUsers();
    variable.eraseFromParent();
  }
  return symbols;
}

/// A program's host code provides their memory.
llvm::Error refuseManagedVariables(ClangPass& pass) {
  for (const llvm::GlobalVariable& variable : pass.module().globals()) {
    const clang::Decl* declaration = pass.declarationOf(variable.getName());
    if (declaration != nullptr && declaration->hasAttr<clang::HIPManagedAttr>()) {
      return llvm::createStringError(
          "the __managed__ variable at " +
          declaration->getLocation().printToString(pass.context().getSourceManager()) +
          " is not supported in a module; pass a pointer to managed memory");
    }
  }
  return llvm::Error::success();
}

/// The program may look up a `static` variable by its plain name, and write it.
void exposeStaticVariables(ClangPass& pass) {
  for (llvm::GlobalVariable& variable : pass.module().globals()) {
    const auto* declaration =
        llvm::dyn_cast_or_null<clang::VarDecl>(pass.declarationOf(variable.getName()));
    if (declaration == nullptr || !variable.hasLocalLinkage() || !declaration->isFileVarDecl() ||
        declaration->hasAttr<clang::CUDASharedAttr>() || declaration->getType().isConstQualified())
      continue;
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.setExternallyInitialized(true);
    if (declaration->getDeclContext()->isTranslationUnit())
      variable.setName(declaration->getName());
  }
}

llvm::Expected<std::string> emitObject(llvm::Module& code) {
  // Each function names its own processor.
  auto machine = createTargetMachine(code.getTargetTriple(), "");
  if (!machine) return machine.takeError();
  llvm::StripDebugInfo(code);
  llvm::SmallString<0> object;
  llvm::raw_svector_ostream out(object);
  llvm::legacy::PassManager passes;
  (*machine)->addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::ObjectFile);
  passes.run(code);
  return object.str().str();
}

llvm::Expected<DeviceModule> lowerModule(const CompileJob& job, ClangPass& pass,
                                         llvm::raw_ostream& messages) {
  if (llvm::Error error = keepDeviceIr(job, pass.module())) return error;
  if (llvm::Error error = refuseManagedVariables(pass)) return error;
  exposeStaticVariables(pass);
  auto symbols = takeSymbols(pass.module());
  if (!symbols) return symbols.takeError();
  std::string interface = describeInterface(pass);
  auto program =
      buildDeviceProgram(job, pass.module(), pass.context().getAuxTargetInfo()->getTriple());
  if (!program) return program.takeError();
  reportWarnings(job, program->warnings, messages);
  auto object = emitObject(*program->cpuCode);
  if (!object) return object.takeError();
  return DeviceModule{
      std::move(program->image), std::move(*object), std::move(*symbols), std::move(interface), {}};
}

}  // namespace

std::string namingCode(const std::vector<std::string>& expressions) {
  std::string code = "\n";
  for (const llvm::StringRef expression : std::set(expressions.begin(), expressions.end())) {
    code += "#line 1 \"<name expression>\"\nextern \"C\" { __device__ auto* " + namePrefix.str() +
            llvm::toHex(expression) + " = &" + expression.ltrim("& ").str() + "; }\n";
  }
  return code;
}

std::optional<DeviceModule> compileModule(const CompileJob& job, llvm::raw_ostream& messages) {
  ClangPass pass(deviceArguments(job), job.files);
  const bool isParsed = inParallel([] { return true; }, [&] { return pass.parse(); });
  std::set<std::string> shown;
  pass.flushDiagnostics(messages, shown);
  if (!isParsed) return std::nullopt;
  auto module = lowerModule(job, pass, messages);
  pass.flushDiagnostics(messages, shown);
  if (!module) {
    reportError(job, module.takeError(), messages);
    return std::nullopt;
  }
  pass.addDependenciesTo(module->dependencies);
  return pass.failed() ? std::nullopt : std::optional(std::move(*module));
}

}  // namespace smelt
