// Questions about Clang's syntax trees that need nothing but the tree.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

#include <optional>
#include <string>
#include <vector>

namespace smelt::translate::swift {

using clang::Expr;
using clang::QualType;
using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::isa;

/// Visits a statement and everything that runs as part of it, lambdas' bodies included.
void forEachNode(const Stmt* root, llvm::function_ref<void(const Stmt&)> visit);
/// The same for a function's body and a constructor's initialisers.
void forEachNode(const clang::FunctionDecl& function, llvm::function_ref<void(const Stmt&)> visit);
bool anyNode(const Stmt* root, llvm::function_ref<bool(const Stmt&)> test);

/// Without the nodes that leave both value and type as they are.
const Expr* bare(const Expr* expression);
/// Also without conversions between pointer types.
const Expr* uncast(const Expr* expression);
/// The variable that an expression merely names or reads.
const clang::VarDecl* variableIn(const Expr* expression);
/// The operand of `&`, if that is what the expression is.
const Expr* addressed(const Expr* expression);
bool isTemporary(const Expr* expression);
bool isMutableReference(QualType type);
/// Whether control never reaches the end of the statement.
bool neverEnds(const Stmt* statement);

bool isUsers(const clang::Decl& declaration);
/// From the CUDA headers, or those of its libraries, in a form that Swift imports.
bool isFromToolkit(const clang::Decl& declaration);
bool isFromToolkit(QualType type);
/// One of the functions that change a stream's format or flush it, such as std::fixed.
bool isManipulator(llvm::StringRef name);
bool isOnDevice(const clang::VarDecl& variable);
bool runsOnHost(const clang::FunctionDecl& function);
bool isNoexcept(const clang::FunctionDecl& function);
bool isLambdaCall(const clang::FunctionDecl& function);
/// The name of a class of the standard library, such as "vector"; otherwise empty. Every kind of
/// output stream is "ostream", and the iterator of a vector or string is "iterator".
std::string libraryClass(QualType type);
/// One of the template arguments of a class.
QualType typeArgument(QualType type, unsigned index = 0);
/// The C array that a std::array holds.
QualType arrayIn(QualType type);
/// What a pointer or an iterator points to; otherwise null.
QualType pointee(QualType type);
/// Whether Swift holds it as a class, because copying or destroying it runs code.
bool isObject(QualType type);
/// Whether a destructor of the user's own runs when such an object dies.
bool hasUserDestructor(QualType type);
/// How many innermost elements an array has; 1 for anything else.
uint64_t elementCount(QualType type);
QualType innermost(QualType type);
/// The operand of an implicit conversion between integers, or else the expression.
const Expr* unpromoted(const Expr* expression);
/// A character, a C string, a std::string or a path.
bool isText(QualType type);
/// The same in every unit.
std::string nameOf(QualType type);
/// As a report names it: "Grid::index", or "upload<int, 4>".
std::string nameOf(const clang::NamedDecl& declaration);

/// A call or a construction, with the object apart from the arguments.
struct Call {
  const Expr* whole = nullptr;
  const clang::FunctionDecl* callee = nullptr;
  const Expr* object = nullptr;  ///< A pointer to it, after `->`.
  std::vector<const Expr*> arguments;

  QualType objectType() const;
  std::string name() const;
  /// The library's class that has it as a method, "?" for any other class, or else empty.
  std::string owner() const;
};

std::optional<Call> asCall(const Stmt& node);

/// Whose storage an lvalue is a part of. With none of these set, it is behind a pointer.
struct Root {
  const clang::VarDecl* variable = nullptr;
  bool self = false;       ///< `*this`, in a struct.
  bool temporary = false;  ///< A value that nothing else can reach.
  bool unknown = false;    ///< It is chosen at run time.
  QualType whole;          ///< The outermost struct on the way to the lvalue.

  bool isLocal() const { return variable && variable->hasLocalStorage(); }
};

Root rootOf(const Expr* lvalue);
/// The array, if a subscript's base is a struct's field.
const Expr* arrayField(const clang::ArraySubscriptExpr& subscript);

}  // namespace smelt::translate::swift
