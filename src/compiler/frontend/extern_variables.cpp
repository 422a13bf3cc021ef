#include "compiler/frontend/extern_variables.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>

namespace smelt {
namespace {

bool lacksDefinition(const clang::VarDecl& variable) {
  // threadIdx and its kin are weak, and have no storage.
  return (variable.hasAttr<clang::CUDADeviceAttr>() ||
          variable.hasAttr<clang::CUDAConstantAttr>()) &&
         !variable.hasAttr<clang::CUDASharedAttr>() && !variable.isWeak() &&
         variable.hasExternalStorage() && variable.getDefinition() == nullptr &&
         !variable.getType()->isIncompleteType();
}

class ExternDefiner : public clang::ASTConsumer {
 public:
  explicit ExternDefiner(clang::CompilerInstance& compiler) : compiler_(compiler) {}

  void HandleTranslationUnit(clang::ASTContext& context) override {
    if (!context.getDiagnostics().hasErrorOccurred()) visit(*context.getTranslationUnitDecl());
  }

 private:
  void visit(clang::DeclContext& scope) {
    for (clang::Decl* declaration : scope.decls()) {
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        visit(*llvm::cast<clang::DeclContext>(declaration));
      }
      auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && lacksDefinition(*variable) && variable->isUsed()) {
        define(*variable);
      }
    }
  }

  void define(clang::VarDecl& variable) {
    variable.setStorageClass(clang::SC_None);
    compiler_.getASTConsumer().HandleTopLevelDecl(clang::DeclGroupRef(&variable));
    clang::DiagnosticsEngine& engine = compiler_.getDiagnostics();
    if (engine.getIgnoreAllWarnings()) return;
    engine.Report(variable.getLocation(),
                  engine.getCustomDiagID(clang::DiagnosticsEngine::Warning,
                                         "without -rdc, this file gets its own copy of %0"))
        << &variable;
  }

  clang::CompilerInstance& compiler_;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> createExternDefiner(clang::CompilerInstance& compiler) {
  return std::make_unique<ExternDefiner>(compiler);
}

}  // namespace smelt
