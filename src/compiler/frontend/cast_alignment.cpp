#include "compiler/frontend/cast_alignment.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace smelt {
namespace {

using namespace clang;

class CastAligner : public ASTConsumer, DynamicRecursiveASTVisitor {
 public:
  void Initialize(ASTContext& context) override { context_ = &context; }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* each : group) TraverseDecl(each);
    return true;
  }

 private:
  /// Each instance of a template comes by itself.
  bool TraverseDecl(Decl* declaration) override {
    return declaration == nullptr || declaration->isTemplated() ||
           context_->getSourceManager().isInSystemHeader(declaration->getLocation()) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitExplicitCastExpr(ExplicitCastExpr* cast) override {
    Expr* source = cast->getSubExpr();
    if (cast->getCastKind() == CK_BitCast && cast->getType()->isPointerType())
      cast->setSubExpr(apply(UO_Plus, source, source->getType()));
    if (cast->getCastKind() != CK_LValueBitCast || !source->isLValue()) return true;
    // `(T&)x` becomes `(T&)*+(T*)&x`.
    const QualType pointer = context_->getPointerType(cast->getType());
    Expr* address = apply(UO_AddrOf, source, context_->getPointerType(source->getType()));
    address = ImplicitCastExpr::Create(*context_, pointer, CK_BitCast, address, nullptr, VK_PRValue,
                                       FPOptionsOverride());
    cast->setSubExpr(apply(UO_Deref, apply(UO_Plus, address, pointer), cast->getType()));
    return true;
  }

  Expr* apply(UnaryOperatorKind operation, Expr* operand, QualType result) {
    return UnaryOperator::Create(*context_, operand, operation, result,
                                 operation == UO_Deref ? VK_LValue : VK_PRValue, OK_Ordinary,
                                 operand->getExprLoc(), /*CanOverflow=*/false, FPOptionsOverride());
  }

  ASTContext* context_ = nullptr;
};

}  // namespace

std::unique_ptr<clang::ASTConsumer> createCastAligner() { return std::make_unique<CastAligner>(); }

}  // namespace smelt
