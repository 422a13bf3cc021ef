// What a reading that ended in errors has left, in the terms that concessions are made in.
#pragma once

#include <set>
#include <vector>

#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace smelt {

struct RefusedSource : clang::DynamicRecursiveASTVisitor {
  explicit RefusedSource(clang::ASTContext& context);

  /// Those of `functions` whose definition holds the place.
  std::vector<const clang::FunctionDecl*> definitionsAround(clang::SourceLocation place) const;

  bool VisitFunctionDecl(clang::FunctionDecl* function) override;
  bool VisitVarDecl(clang::VarDecl* variable) override;
  bool VisitDeclRefExpr(clang::DeclRefExpr* reference) override;
  bool VisitRecoveryExpr(clang::RecoveryExpr* expression) override;

  const clang::SourceManager& sources;
  bool isDevice;
  /// Those that are not inside another, templates included.
  std::vector<const clang::FunctionDecl*> functions;
  /// Variables that leave nothing to undo at the end of their scope.
  std::set<clang::SourceLocation> plainLocals;
  /// Arrays whose size is not a constant, and pointers to them.
  std::vector<const clang::VarDecl*> variablySized;
  /// threadIdx and its kin, and where the program names them.
  std::vector<const clang::VarDecl*> builtins;
  std::vector<const clang::DeclRefExpr*> builtinUses;
  std::vector<const clang::RecoveryExpr*> faultyExpressions;
};

}  // namespace smelt
