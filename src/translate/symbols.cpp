#include "translate/symbols.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>

namespace smelt::translate {
namespace {

using clang::FunctionDecl;

std::string qualifiedName(const clang::NamedDecl& declaration) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  declaration.printQualifiedName(stream, printingPolicy(declaration.getASTContext()));
  return name;
}

std::string templateArgumentsOf(const FunctionDecl& function) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (const clang::TemplateArgumentList* arguments = function.getTemplateSpecializationArgs()) {
    clang::printTemplateArgumentList(stream, arguments->asArray(),
                                     printingPolicy(function.getASTContext()));
  }
  return text;
}

const FunctionDecl* definitionOf(const clang::Decl* declaration) {
  const auto* function = llvm::dyn_cast_or_null<FunctionDecl>(declaration);
  return function != nullptr ? function->getDefinition() : nullptr;
}

/// Fails if the value holds an address, which only a linker knows.
bool addInitialValue(image::Globals& values, const std::string& symbol,
                     const llvm::GlobalVariable& variable) {
  const llvm::DataLayout& layout = variable.getDataLayout();
  const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
  auto* value = const_cast<llvm::Constant*>(variable.getInitializer());
  if (llvm::is_contained(llvm::map_range(values.symbols, std::mem_fn(&image::Symbol::name)),
                         symbol)) {
    return true;
  }
  values.symbols.push_back({symbol, values.size, size});
  values.size += size;
  if (value->isNullValue()) return true;
  values.initial.resize(values.symbols.back().offset);
  for (uint64_t at = 0; at < size; ++at) {
    llvm::Constant* byte = llvm::ConstantFoldLoadFromConst(
        value, llvm::Type::getInt8Ty(variable.getContext()), llvm::APInt(64, at), layout);
    const auto* number = llvm::dyn_cast_or_null<llvm::ConstantInt>(byte);
    if (number == nullptr && !llvm::isa_and_present<llvm::UndefValue>(byte)) return false;
    values.initial.push_back(std::byte(number != nullptr ? number->getZExtValue() : 0));
  }
  return true;
}

void addVariable(Unit& unit, Module& module, const clang::VarDecl& variable,
                 const Registration& names) {
  const bool isManaged = variable.hasAttr<clang::HIPManagedAttr>();
  const llvm::GlobalVariable* value =
      unit.source->host().module().getNamedGlobal(names.hostSymbol + (isManaged ? ".managed" : ""));
  unit.variables.push_back({names.deviceSymbol, &variable, isManaged});
  if (isManaged && value != nullptr && value->hasInitializer() &&
      !addInitialValue(module.managed, names.deviceSymbol, *value)) {
    unit.whyPrecompiled =
        "the __managed__ variable " + variable.getNameAsString() + " starts with an address in it";
  }
}

bool hasKernelTemplate(const clang::DeclContext& scope, llvm::StringRef name) {
  return llvm::any_of(scope.decls(), [&](const clang::Decl* declaration) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      return hasKernelTemplate(*llvm::cast<clang::DeclContext>(declaration), name);
    }
    const auto* pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration);
    return pattern != nullptr && pattern->isThisDeclarationADefinition() &&
           pattern->getTemplatedDecl()->hasAttr<clang::CUDAGlobalAttr>() &&
           qualifiedName(*pattern) == name;
  });
}

}  // namespace

void listSymbols(const Program& program, Unit& unit, Module& module) {
  const clang::SourceManager& sources = unit.source->host().context().getSourceManager();
  for (const ParsedSource::Symbol& symbol : unit.source->symbols()) {
    if (symbol.host == nullptr) continue;
    const bool isUsers = !sources.isInSystemHeader(sources.getFileLoc(symbol.host->getLocation()));
    if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(symbol.host)) {
      if (isUsers) addVariable(unit, module, *variable, symbol.names);
      continue;
    }
    if (!isUsers) {
      unit.whyPrecompiled = "it instantiates kernels of Thrust or CUB";
      continue;
    }
    const FunctionDecl* host = definitionOf(symbol.host);
    const FunctionDecl* device = definitionOf(symbol.device);
    const auto compiled =
        std::ranges::find(module.image.kernels, symbol.names.deviceSymbol, &image::Kernel::name);
    if (host == nullptr || device == nullptr || compiled == module.image.kernels.end()) {
      unit.whyPrecompiled = "one of its kernels exists only where __CUDA_ARCH__ is not defined";
      continue;
    }
    unit.kernels.push_back({.symbol = symbol.names.deviceSymbol,
                            .displayName = qualifiedName(*host) + templateArgumentsOf(*host),
                            .place = program.placeOf(host->getLocation(), sources),
                            .host = host,
                            .device = device,
                            .compiled = &*compiled});
  }
  std::ranges::sort(unit.kernels, {},
                    [](const Kernel& kernel) { return std::tie(kernel.place, kernel.symbol); });
}

void nameKernels(Program& program) {
  constexpr size_t longestSuffix = 48;
  std::set<std::string> taken;
  std::map<std::pair<std::string, std::string>, std::string> identifiers;
  for (Unit& unit : program.units) {
    for (Kernel& kernel : unit.kernels) {
      const auto renamed = program.config.renames.find(qualifiedName(*kernel.host));
      kernel.name = renamed != program.config.renames.end() ? renamed->second
                                                            : kernel.host->getNameAsString();
      std::string& identifier =
          identifiers[{kernel.symbol, kernel.host->isExternallyVisible() ? "" : unit.path}];
      if (identifier.empty()) {
        const std::string suffix = templateArgumentsOf(*kernel.host).substr(0, longestSuffix);
        identifier = uniqueName(plainName(kernel.name + suffix), taken);
      }
      kernel.identifier = identifier;
    }
  }
}

std::vector<std::string> kernelNames(const Program& program) {
  std::vector<std::string> names;
  for (const Unit& unit : program.units) {
    for (const Kernel& kernel : unit.kernels) names.push_back(qualifiedName(*kernel.host));
  }
  return names;
}

bool definesKernelTemplate(const Unit& unit, llvm::StringRef qualifiedName) {
  return hasKernelTemplate(*unit.source->host().context().getTranslationUnitDecl(), qualifiedName);
}

clang::PrintingPolicy printingPolicy(const clang::ASTContext& context) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  return policy;
}

std::string plainName(llvm::StringRef text) {
  std::string name;
  bool followsGap = false;
  for (const char letter : text) {
    const bool fits = llvm::isAlnum(letter) || letter == '_';
    if (fits && followsGap && !name.empty()) name += '_';
    if (fits) name += letter;
    followsGap = !fits;
  }
  return name.empty() || llvm::isDigit(name[0]) ? "n" + name : name;
}

std::string uniqueName(const std::string& name, std::set<std::string>& taken) {
  std::string unique = name;
  for (int number = 2; !taken.insert(llvm::StringRef(unique).lower()).second; ++number) {
    unique = name + "_" + std::to_string(number);
  }
  return unique;
}

}  // namespace smelt::translate
