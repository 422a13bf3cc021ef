#include "compiler/frontend/refused_source.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace smelt {

RefusedSource::RefusedSource(clang::ASTContext& context)
    : sources(context.getSourceManager()), isDevice(context.getLangOpts().CUDAIsDevice) {
  DynamicRecursiveASTVisitorBase::TraverseAST(context);
}

std::vector<const clang::FunctionDecl*> RefusedSource::definitionsAround(
    clang::SourceLocation place) const {
  const auto precedes = [&](clang::SourceLocation other) {
    return place.isValid() && other.isValid() && sources.isBeforeInTranslationUnit(other, place);
  };
  std::vector<const clang::FunctionDecl*> found;
  for (const clang::FunctionDecl* function : functions) {
    const clang::Stmt* body =
        function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
    if (body != nullptr && precedes(function->getLocation()) && !precedes(body->getEndLoc())) {
      found.push_back(function);
    }
  }
  return found;
}

bool RefusedSource::VisitFunctionDecl(clang::FunctionDecl* function) {
  if (function->getParentFunctionOrMethod() == nullptr) functions.push_back(function);
  return true;
}

bool RefusedSource::VisitVarDecl(clang::VarDecl* variable) {
  const clang::QualType type = variable->getType();
  if (variable->isLocalVarDecl() && !type->isDependentType() && !type->isReferenceType() &&
      type.isDestructedType() == clang::QualType::DK_none) {
    plainLocals.insert(variable->getLocation());
  }
  if (type->isVariablyModifiedType()) variablySized.push_back(variable);
  const clang::RecordDecl* record = variable->isFileVarDecl() ? type->getAsRecordDecl() : nullptr;
  if (record != nullptr && record->getName() == "__smelt_" + variable->getNameAsString()) {
    builtins.push_back(variable);
  }
  return true;
}

bool RefusedSource::VisitDeclRefExpr(clang::DeclRefExpr* reference) {
  if (llvm::is_contained(builtins, reference->getDecl()) &&
      !sources.isInSystemHeader(reference->getLocation())) {
    builtinUses.push_back(reference);
  }
  return true;
}

bool RefusedSource::VisitRecoveryExpr(clang::RecoveryExpr* expression) {
  faultyExpressions.push_back(expression);
  return true;
}

}  // namespace smelt
