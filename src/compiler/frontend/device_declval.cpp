#include "compiler/frontend/device_declval.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include "compiler/frontend/nvcc_dialect.h"

namespace smelt {
namespace {

class DeclvalAdapter : public clang::ASTConsumer {
 public:
  void Initialize(clang::ASTContext& context) override { context_ = &context; }

  bool HandleTopLevelDecl(clang::DeclGroupRef) override {
    if (isDone_) return true;
    const auto* library = context_->getTranslationUnitDecl()
                              ->lookup(&context_->Idents.get("std"))
                              .find_first<clang::NamespaceDecl>();
    isDone_ = library != nullptr && adapt(*library, "declval");
    // Both libraries work out its result with a helper.
    if (isDone_) adapt(*library, "__declval");
    return true;
  }

 private:
  bool adapt(const clang::NamespaceDecl& library, llvm::StringRef name) {
    const clang::DeclContextLookupResult found = library.lookup(&context_->Idents.get(name));
    for (clang::NamedDecl* declaration : found) {
      auto* pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration);
      if (pattern == nullptr) continue;
      allowOnBothSides(*pattern->getTemplatedDecl());
      for (clang::FunctionDecl* made : pattern->specializations()) allowOnBothSides(*made);
    }
    return !found.empty();
  }

  clang::ASTContext* context_ = nullptr;
  bool isDone_ = false;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> createDeclvalAdapter() {
  return std::make_unique<DeclvalAdapter>();
}

}  // namespace smelt
