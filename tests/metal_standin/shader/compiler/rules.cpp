#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/SaveAndRestore.h>

#include "shader/compiler/dialect.h"

namespace standin::shader::compiler {
namespace {

using clang::LangAS;

bool isMissingType(clang::QualType type) {
  const auto* builtin = type->getAs<clang::BuiltinType>();
  using Type = clang::BuiltinType;
  return builtin != nullptr && llvm::is_contained({Type::LongLong, Type::ULongLong, Type::Int128,
                                                   Type::UInt128, Type::Double, Type::LongDouble},
                                                  builtin->getKind());
}

bool isOutsideThread(LangAS space) {
  return space == LangAS::opencl_global || space == LangAS::opencl_local ||
         space == LangAS::opencl_constant;
}

// Clang gives a comparison of vectors lanes of -1, where MSL has a vector of bool.
bool isLaneMask(const clang::Expr& expression) {
  // The message of a static_assert has no type.
  if (expression.getType().isNull() || !expression.getType()->isVectorType()) return false;
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&expression)) {
    return binary->isComparisonOp() || binary->isLogicalOp();
  }
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&expression);
  return unary != nullptr && unary->getOpcode() == clang::UO_LNot;
}

bool hasImpliedSpace(const clang::Decl* declaration) {
  return llvm::isa_and_nonnull<clang::ParmVarDecl>(declaration) &&
         declaration->hasAttr<clang::UnusedAttr>();
}

class Rules : public clang::DynamicRecursiveASTVisitor {
 public:
  explicit Rules(clang::ASTContext& context) : context_(context) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(clang::Decl* declaration) override {
    if (declaration != nullptr &&
        context_.getSourceManager().isInSystemHeader(declaration->getLocation())) {
      return true;
    }
    const llvm::SaveAndRestore implied(isImplied_, hasImpliedSpace(declaration));
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitStmt(clang::Stmt* statement) override {
    using namespace clang;
    const SourceLocation place = statement->getBeginLoc();
    forbid(isa<GotoStmt, IndirectGotoStmt, LabelStmt>(statement), place,
           "'goto' and labels are not supported in Metal");
    forbid(isa<CXXNewExpr, CXXDeleteExpr>(statement), place,
           "'new' and 'delete' are not supported in Metal");
    return forbid(isa<AsmStmt>(statement), place, "'asm' is not supported in Metal");
  }

  bool VisitExpr(clang::Expr* expression) override {
    const clang::SourceLocation place = expression->getExprLoc();
    // A literal such as 1.5 is a double to Clang, which narrows it at once.
    if (llvm::isa<clang::IntegerLiteral, clang::FloatingLiteral>(expression) &&
        expression->getType() != context_.DoubleTy) {
      forbid(isMissingType(expression->getType()), place,
             "the literal's type is not supported in Metal");
    }
    if (!isLaneMask(*expression)) return true;
    forbid(!masksUsedAsBool_.contains(expression), place,
           "the stand-in needs this comparison of vectors converted to a vector of bool");
    for (clang::Stmt* operand : expression->children()) {
      const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression);
      if (binary == nullptr || binary->isLogicalOp()) useAsBool(llvm::cast<clang::Expr>(operand));
    }
    return true;
  }

  bool VisitCXXConstructExpr(clang::CXXConstructExpr* construction) override {
    checkImpliedSpaces(*construction->getConstructor(),
                       {construction->getArgs(), construction->getNumArgs()});
    if (construction->getConstructor()->getParent()->getName() == "__bool_vector") {
      for (const clang::Expr* argument : construction->arguments()) useAsBool(argument);
    }
    return true;
  }

  bool VisitCallExpr(clang::CallExpr* call) override {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    if (callee != nullptr) checkImpliedSpaces(*callee, {call->getArgs(), call->getNumArgs()});
    if (callee == nullptr || callee->getIdentifier() == nullptr) return true;
    if (llvm::is_contained({"any", "all", "select"}, callee->getName()) && call->getNumArgs() > 0) {
      useAsBool(call->getArg(call->getNumArgs() - 1));
    }
    const unsigned builtin = callee->getBuiltinID();
    return forbid(builtin == clang::Builtin::BI__builtin_trap, call->getBeginLoc(),
                  "a trap can hang the GPU");
  }

  bool VisitCXXMemberCallExpr(clang::CXXMemberCallExpr* call) override {
    const clang::CXXMethodDecl* method = call->getMethodDecl();
    if (method == nullptr || method->isImplicit() ||
        context_.getSourceManager().isInSystemHeader(method->getLocation())) {
      return true;
    }
    clang::QualType object = call->getImplicitObjectArgument()->IgnoreImpCasts()->getType();
    if (object->isPointerType()) object = object->getPointeeType();
    return forbid(isOutsideThread(object.getAddressSpace()) &&
                      object.getAddressSpace() != method->getMethodQualifiers().getAddressSpace(),
                  call->getExprLoc(), "the method is not declared for the object's address space");
  }

  bool VisitBuiltinTypeLoc(clang::BuiltinTypeLoc type) override {
    return forbid(isMissingType(type.getType()), type.getBeginLoc(),
                  "'" + type.getType().getAsString() + "' is not supported in Metal");
  }

  bool VisitPointerTypeLoc(clang::PointerTypeLoc type) override { return checkPointee(type); }
  bool VisitReferenceTypeLoc(clang::ReferenceTypeLoc type) override { return checkPointee(type); }

  bool VisitVarDecl(clang::VarDecl* variable) override {
    const clang::SourceLocation place = variable->getLocation();
    const LangAS space = variable->getType().getAddressSpace();
    forbid(variable->getStorageClass() == clang::SC_Register, place,
           "'register' is not supported in Metal");
    if (variable->getName().starts_with(threadgroupStorage)) {
      return forbid(!isKernel(*llvm::cast<clang::FunctionDecl>(variable->getDeclContext())), place,
                    "only a kernel can declare a threadgroup variable");
    }
    if (variable->getType()->isDependentType() || variable->hasAttr<clang::AnnotateAttr>())
      return true;
    return forbid((variable->isFileVarDecl() || variable->getStorageClass() == clang::SC_Static) &&
                      space != LangAS::opencl_constant,
                  place,
                  "a program-scope or static variable must be in the constant address space");
  }

  bool VisitFunctionDecl(clang::FunctionDecl* function) override {
    const clang::SourceLocation place = function->getLocation();
    forbid(function->isVirtualAsWritten(), place, "virtual functions are not supported in Metal");
    return forbid(function->getIdentifier() != nullptr && function->getName() == "main", place,
                  "a function cannot be called 'main'");
  }

  bool VisitDecompositionDecl(clang::DecompositionDecl* declaration) override {
    return forbid(true, declaration->getLocation(), "structured bindings are newer than C++14");
  }

 private:
  // Returns true, so that the visit goes on.
  bool forbid(bool found, clang::SourceLocation place, const std::string& message) {
    if (found) reportError(context_, place, message);
    return true;
  }

  void useAsBool(const clang::Expr* expression) {
    masksUsedAsBool_.insert(expression->IgnoreParenImpCasts());
  }

  // An operator's object comes before the arguments for its parameters.
  void checkImpliedSpaces(const clang::FunctionDecl& callee,
                          llvm::ArrayRef<const clang::Expr*> arguments) {
    for (const auto [parameter, argument] :
         llvm::zip(callee.parameters(), arguments.take_back(callee.getNumParams()))) {
      const auto* cast = llvm::dyn_cast<clang::ImplicitCastExpr>(argument);
      if (cast == nullptr || !hasImpliedSpace(parameter)) continue;
      clang::QualType given = cast->getSubExpr()->getType();
      if (parameter->getType()->isPointerType() && given->isPointerType())
        given = given->getPointeeType();
      forbid(isOutsideThread(given.getAddressSpace()), argument->getExprLoc(),
             "the argument is not in thread memory");
    }
  }

  bool checkPointee(clang::TypeLoc type) {
    const clang::QualType pointee = type.getType()->getPointeeType();
    if (isImplied_ || pointee->getContainedAutoType() != nullptr) return true;
    const LangAS space = pointee.getAddressSpace();
    return forbid(!isOutsideThread(space) && space != LangAS::opencl_private, type.getEndLoc(),
                  "a pointer or reference must have an explicit address space qualifier");
  }

  clang::ASTContext& context_;
  llvm::DenseSet<const clang::Expr*> masksUsedAsBool_;
  bool isImplied_ = false;  // Within a parameter that has `impliedSpace`.
};

}  // namespace

void checkRules(clang::ASTContext& context) {
  Rules rules(context);
  for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
    rules.TraverseDecl(declaration);
  }
}

}  // namespace standin::shader::compiler
