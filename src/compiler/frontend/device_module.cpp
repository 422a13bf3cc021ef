#include "compiler/frontend/device_module.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/clang_pass.h"
#include "compiler/frontend/device_build.h"
#include "compiler/frontend/device_units.h"
#include "compiler/frontend/module_interface.h"
#include "compiler/frontend/relocatable.h"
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
llvm::Error refuseManaged(const llvm::Twine& which) {
  return llvm::createStringError("the __managed__ variable " + which +
                                 " is not supported in a module; pass a pointer to managed memory");
}

llvm::Error refuseManagedVariables(ClangPass& pass) {
  for (const llvm::GlobalVariable& variable : pass.module().globals()) {
    const clang::Decl* declaration = pass.declarationOf(variable.getName());
    if (declaration != nullptr && declaration->hasAttr<clang::HIPManagedAttr>()) {
      return refuseManaged(
          "at " + declaration->getLocation().printToString(pass.context().getSourceManager()));
    }
  }
  return llvm::Error::success();
}

/// The program may look up a `static` variable, and write it.
void exposeStaticVariables(ClangPass& pass, bool byPlainName) {
  for (llvm::GlobalVariable& variable : pass.module().globals()) {
    const auto* declaration =
        llvm::dyn_cast_or_null<clang::VarDecl>(pass.declarationOf(variable.getName()));
    if (declaration == nullptr || !variable.hasLocalLinkage() || !declaration->isFileVarDecl() ||
        declaration->hasAttr<clang::CUDASharedAttr>() || declaration->getType().isConstQualified())
      continue;
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.setExternallyInitialized(true);
    if (byPlainName && declaration->getDeclContext()->isTranslationUnit())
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

/// Without -rdc a file's functions are its own, and another may have different ones of the same
/// names.
std::string unitOf(const CompileJob& job, const llvm::Module& module) {
  const std::unique_ptr<llvm::Module> unit = llvm::CloneModule(module);
  for (llvm::Function& function : *unit) {
    if (job.device.relocatable || function.isDeclarationForLinker() ||
        function.getCallingConv() == llvm::CallingConv::PTX_Kernel)
      continue;
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setComdat(nullptr);
  }
  return writeUnit(*unit, "", job.device.options, /*isFinished=*/false);
}

/// Fills in the image and the CPU's code.
llvm::Error finish(DeviceModule& result, const CompileJob& job, llvm::Module& module,
                   const llvm::Triple& host, llvm::raw_ostream& messages) {
  auto program = buildDeviceProgram(job, module, host);
  if (!program) return program.takeError();
  reportWarnings(job, program->warnings, messages);
  result.image = std::move(program->image);
  if (job.device.options.metalOnly) return llvm::Error::success();
  return emitObject(*program->cpuCode).moveInto(result.cpuObject);
}

llvm::Expected<DeviceModule> lowerModule(const CompileJob& job, ClangPass& pass,
                                         llvm::raw_ostream& messages) {
  const bool relocatable = job.device.relocatable;
  if (llvm::Error error = keepDeviceIr(job, pass.module())) return error;
  if (llvm::Error error = refuseManagedVariables(pass)) return error;
  exposeStaticVariables(pass, /*byPlainName=*/!relocatable);
  if (relocatable) makeRelocatable(pass);
  DeviceModule result;
  if (llvm::Error error = takeSymbols(pass.module()).moveInto(result.symbols)) return error;
  result.interface = describeInterface(pass);
  result.unit = unitOf(job, pass.module());
  llvm::Error error =
      finish(result, job, pass.module(), pass.context().getAuxTargetInfo()->getTriple(), messages);
  if (relocatable) error = forgiveMissingDefinition(std::move(error));
  if (error) return error;
  return result;
}

llvm::Expected<DeviceModule> lowerUnits(CompileJob job, const DeviceUnits& units,
                                        llvm::raw_ostream& messages) {
  llvm::LLVMContext context;
  auto linked = units.linkAll(context);
  if (!linked) return linked.takeError();
  if (!linked->module) return llvm::createStringError("there is no device code to link");
  // Only an object can bring one.
  for (const llvm::GlobalVariable& variable : linked->module->globals()) {
    if (llvm::StringRef name = variable.getName(); name.consume_back(managedSuffix))
      return refuseManaged("'" + name + "'");
  }
  linked->options.deviceLibrary = job.device.options.deviceLibrary;
  linked->options.fuseMultiplyAdd &= job.device.options.fuseMultiplyAdd;
  job.device.options = linked->options;
  DeviceModule result;
  const llvm::Triple host(llvm::sys::getProcessTriple());
  if (llvm::Error error = finish(result, job, *linked->module, host, messages)) return error;
  return result;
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
  const bool isParsed = pass.parse(job.device.relocatable);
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

std::optional<DeviceModule> linkModule(const CompileJob& job, const DeviceUnits& units,
                                       llvm::raw_ostream& messages) {
  auto module = lowerUnits(job, units, messages);
  if (module) return std::move(*module);
  const std::string text = llvm::toString(module.takeError());
  messages << (llvm::StringRef(text).contains("error: ") ? "" : "error: ") << text
           << (lacksDeviceDefinition(text) ? ", nor in another input compiled with -rdc\n" : "\n");
  return std::nullopt;
}

}  // namespace smelt
