#include "compiler/frontend/relocatable.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace smelt {
namespace {

using llvm::GlobalValue;

/// The nvcc dialect makes such functions inline, so that what only the host can do in them is no
/// error until a kernel reaches it.
class FunctionExporter : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) visit(*declaration);
    return true;
  }

 private:
  static void visit(clang::Decl& declaration) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(&declaration)->decls())
        visit(*inner);
    }
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function != nullptr && isExported(*function)) {
      function->addAttr(clang::UsedAttr::CreateImplicit(function->getASTContext()));
    }
  }

  static bool isExported(const clang::FunctionDecl& function) {
    const auto saysInline = [](const clang::FunctionDecl* each) {
      return each->isInlineSpecified() || each->isConstexpr();
    };
    const auto* device = function.getAttr<clang::CUDADeviceAttr>();
    return device != nullptr && !device->isImplicit() && function.isInlined() &&
           function.doesThisDeclarationHaveABody() && function.isExternallyVisible() &&
           !function.isTemplated() && llvm::none_of(function.redecls(), saysInline) &&
           function.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation;
  }
};

const clang::NamedDecl* declarationOf(const ClangPass& pass, const GlobalValue& value) {
  llvm::StringRef name = value.getName();
  name.consume_back(managedSuffix);
  return llvm::dyn_cast_or_null<clang::NamedDecl>(pass.declarationOf(name));
}

bool mayBeDefinedTwice(const clang::NamedDecl& declaration) {
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    return variable->isInline() || variable->isStaticLocal() ||
           clang::isTemplateInstantiation(variable->getTemplateSpecializationKind());
  }
  const clang::FunctionDecl* function = declaration.getAsFunction();
  return function != nullptr && (function->isInlined() || function->isTemplateInstantiation());
}

std::string idOf(const llvm::Module& host, const llvm::Module& device) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::WriteBitcodeToFile(device, stream);
  // One source may be compiled twice, with differences that only the host sees.
  for (const GlobalValue& value : host.global_values()) stream << value.getName();
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true);
}

void renameRegistration(llvm::Module& host, llvm::StringRef from, llvm::StringRef to) {
  llvm::Function* registrar = host.getFunction("__cuda_register_globals");
  if (registrar == nullptr) return;
  for (llvm::Instruction& instruction : llvm::instructions(*registrar)) {
    for (llvm::Use& operand : instruction.operands()) {
      const auto* text = llvm::dyn_cast<llvm::GlobalVariable>(operand);
      llvm::StringRef name;
      if (text != nullptr && text->hasPrivateLinkage() && llvm::getConstantStringInfo(text, name) &&
          name == from) {
        operand.set(llvm::IRBuilder<>(&instruction).CreateGlobalString(to));
      }
    }
  }
}

/// The runtime finds kernels and variables by name, so even private ones have external linkage.
void makeUnique(llvm::GlobalObject& object, llvm::Module& host, const std::string& id) {
  llvm::StringRef name = object.getName();
  const bool isInitialValue = name.consume_back(managedSuffix);
  const std::string unique = (name + "." + id).str();
  renameRegistration(host, name, unique);
  object.setComdat(nullptr);
  object.setName(isInitialValue ? unique + managedSuffix.str() : unique);
}

void relocateDevice(ClangPass& device, llvm::Module& host, const std::string& id) {
  llvm::removeFromUsedLists(device.module(), [](llvm::Constant* value) {
    auto* function = llvm::dyn_cast<llvm::Function>(value);
    if (function == nullptr || !function->hasLinkOnceLinkage()) return false;
    function->setLinkage(GlobalValue::WeakODRLinkage);
    return true;
  });
  for (llvm::GlobalObject& object : device.module().global_objects()) {
    const clang::NamedDecl* declaration = declarationOf(device, object);
    if (declaration == nullptr || object.isDeclarationForLinker()) continue;
    if (!declaration->isExternallyVisible()) {
      if (!object.hasLocalLinkage()) makeUnique(object, host, id);
    } else if (!object.isWeakForLinker() && mayBeDefinedTwice(*declaration)) {
      object.setLinkage(GlobalValue::WeakODRLinkage);
    }
  }
}

/// Another file's host code may name a device variable, as in cudaMemcpyToSymbol.
void relocateHost(ClangPass& host) {
  for (llvm::GlobalVariable& shadow : host.module().globals()) {
    const clang::NamedDecl* declaration = declarationOf(host, shadow);
    if (declaration == nullptr || !shadow.hasLocalLinkage()) continue;
    const bool isOnDevice = declaration->hasAttr<clang::CUDADeviceAttr>() ||
                            declaration->hasAttr<clang::CUDAConstantAttr>();
    if (!isOnDevice || !declaration->isExternallyVisible()) continue;
    shadow.setLinkage(mayBeDefinedTwice(*declaration) ? GlobalValue::WeakODRLinkage
                                                      : GlobalValue::ExternalLinkage);
    shadow.setDSOLocal(false);
  }
}

}  // namespace

std::unique_ptr<clang::ASTConsumer> createFunctionExporter() {
  return std::make_unique<FunctionExporter>();
}

std::string makeRelocatable(ClangPass& host, ClangPass& device, std::string id) {
  if (id.empty()) id = idOf(host.module(), device.module());
  relocateDevice(device, host.module(), id);
  relocateHost(host);
  return id;
}

void makeRelocatable(ClangPass& device) {
  llvm::Module noHost("", device.module().getContext());
  relocateDevice(device, noHost, idOf(noHost, device.module()));
}

}  // namespace smelt
