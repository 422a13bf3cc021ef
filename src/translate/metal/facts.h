// What can be proved of the values in one function, from its syntax tree alone.
#pragma once

#include <map>
#include <set>
#include <vector>

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/IR/ConstantRange.h>

namespace smelt::translate::metal {

enum class Use : uint8_t {
  Read,
  Write,
  Escape,  ///< A pointer or a reference to it is made.
};

bool isFromSystem(const clang::Decl& declaration);
/// The variable that an expression just names, if it does.
const clang::VarDecl* variableIn(const clang::Expr& expression);
/// The name of the variable if the expression is such as `threadIdx.x`, or else null.
const clang::DeclRefExpr* builtinIn(const clang::Stmt& statement);
/// It copies a struct as C does, by construction or by assignment.
bool isPlainCopy(const clang::Stmt& statement);
/// What decides which way a branch goes, or how often a loop runs.
const clang::Expr* conditionOf(const clang::Stmt& statement);
bool isLoop(const clang::Stmt& statement);
/// Whether control never runs off its end.
bool alwaysReturns(const clang::Stmt* statement, const clang::ASTContext& context);

class Facts {
 public:
  explicit Facts(const clang::ASTContext& context) : context_(context) {}

  /// Reads a function's body, or an initialiser.
  void add(const clang::Stmt* root);
  /// Call this once all has been added.
  void findVarying(std::set<const clang::VarDecl*> parameters);

  const clang::Stmt* parentOf(const clang::Stmt& statement) const;
  /// The nearest parent that is more than parentheses.
  const clang::Stmt* userOf(const clang::Stmt& statement) const;
  Use useOf(const clang::Expr& lvalue) const;
  llvm::ArrayRef<const clang::DeclRefExpr*> referencesTo(const clang::VarDecl& variable) const;
  bool isOnlyRead(const clang::VarDecl& variable) const;
  /// The variable that a `for` loop steps towards a bound, and that nothing else changes.
  const clang::VarDecl* counterOf(const clang::Stmt& loop) const;

  /// Of an integer.
  llvm::ConstantRange rangeOf(const clang::Expr& expression) const;
  /// Whether it may differ between the threads of a block.
  bool varies(const clang::Stmt& expression) const;
  /// Whether the threads that enter a branch or a loop together may part there.
  bool diverges(const clang::Stmt& statement) const;
  /// Whether the threads that enter a function's body together all come to it together.
  bool isReachedByAll(const clang::Stmt& statement, const clang::Stmt& body) const;

 private:
  struct Step {
    const clang::Stmt* user = nullptr;
    Use use = Use::Escape;
  };

  Step follow(const clang::Expr& lvalue) const;
  bool isWithin(const clang::Stmt& inner, const clang::Stmt* outer) const;
  llvm::ConstantRange rangeOfOperation(const clang::BinaryOperator& operation) const;
  llvm::ConstantRange rangeOfVariable(const clang::DeclRefExpr& reference) const;
  llvm::ConstantRange rangeOfCounter(const clang::ForStmt& loop,
                                     const clang::VarDecl& counter) const;
  llvm::ConstantRange everyValue(const clang::Expr& expression) const;
  bool becomesVarying(const clang::VarDecl& variable) const;
  bool leavesUnevenly(const clang::Stmt& statement, bool isUneven) const;
  bool returnsUnevenly(const clang::Stmt& statement, bool isUneven) const;

  const clang::ASTContext& context_;
  std::map<const clang::Stmt*, const clang::Stmt*> parents_;
  std::map<const clang::VarDecl*, std::vector<const clang::DeclRefExpr*>> references_;
  std::map<const clang::VarDecl*, const clang::Stmt*> declarations_;
  std::set<const clang::VarDecl*> varying_;
  mutable unsigned depth_ = 0;
};

}  // namespace smelt::translate::metal
