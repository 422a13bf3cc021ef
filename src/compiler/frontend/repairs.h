// Source that nvcc takes, and that Clang takes with the same meaning once a few words are added.
#pragma once

#include <set>
#include <vector>

#include <clang/AST/DynamicRecursiveASTVisitor.h>

#include "compiler/frontend/diagnostic_log.h"

namespace smelt {

class TokenEdits;

/// What a reading that ended in errors has left.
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

/// Adds the words that would avoid an error at token `index`. Returns whether there are any.
bool repairError(const DiagnosticLog::Error& error, size_t index, const RefusedSource& source,
                 TokenEdits& edits);

/// threadIdx and its kin are of types of our own, which only convert to uint3 and dim3. This
/// converts them wherever they are used whole. Returns whether they are.
bool convertBuiltins(const RefusedSource& source, TokenEdits& edits);

}  // namespace smelt
