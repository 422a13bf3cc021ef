#include "compiler/frontend/retired_names.h"

#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>

namespace smelt {
namespace {

class RetiredNames : public clang::ExternalSemaSource {
 public:
  /// Clang asks after its own search has failed.
  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override {
    const clang::IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (name == nullptr || (!name->isStr("texture") && !name->isStr("surface"))) return false;
    if (result.isForRedeclaration() || result.getLookupKind() != clang::Sema::LookupOrdinaryName)
      return false;
    clang::ASTContext& context = result.getSema().getASTContext();
    auto* home = context.getTranslationUnitDecl()
                     ->lookup(&context.Idents.get("__smelt_retired"))
                     .find_first<clang::NamespaceDecl>();
    return home != nullptr && result.getSema().LookupQualifiedName(result, home);
  }
};

}  // namespace

void offerRetiredNames(clang::CompilerInstance& compiler) {
  compiler.setExternalSemaSource(llvm::makeIntrusiveRefCnt<RetiredNames>());
}

}  // namespace smelt
