// Statements, local declarations and lambdas.
#include <llvm/Support/SaveAndRestore.h>

#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

std::string referenceTo(const VarDecl& variable, const std::string& name) {
  return variable.getType()->isArrayType() ? "(&" + name + ")" : "& " + name;
}

void Rewriter::visit(const Stmt* statement) {
  if (statement == nullptr || workbench_.refusal || !visited_.insert(statement).second) return;
  if (const auto* expression = dyn_cast<Expr>(statement)) return rewriteExpression(*expression);
  rewriteStatement(*statement);
}

/// An expression that is no part of a function's body.
void Rewriter::visitConstant(const Expr* expression) {
  if (expression == nullptr || workbench_.refusal) return;
  const llvm::SaveAndRestore constant(isConstant_, true);
  facts_.add(expression);
  // A signature is read both as it was written and as it was instantiated.
  if (!constants_.insert(tokenAt(expression->getBeginLoc())).second) return;
  expect(Space::Device, *expression, expression->getType());
  visit(expression);
}

void Rewriter::visitChildren(const Stmt& statement) {
  for (const Stmt* child : statement.children()) visit(child);
}

void Rewriter::declare(const NamedDecl& declaration) {
  if (declaration.getIdentifier() != nullptr) declared_.insert(declaration.getName().str());
}

void Rewriter::eraseWord(Span span, StringRef word) {
  for (size_t token = span.first; token <= span.last; ++token) {
    if (text_.is(token, word)) edits_.erase({token, token});
  }
}

void Rewriter::rewriteStatement(const Stmt& statement) {
  const SourceLocation location = statement.getBeginLoc();
  const auto* branch = dyn_cast<IfStmt>(&statement);
  const auto* choice = dyn_cast<SwitchStmt>(&statement);
  refuseIf((branch && branch->getInit()) || (choice && choice->getInit()), location,
           "a condition has an initialiser, which is newer than Metal's C++");
  if (branch != nullptr && branch->isConstexpr()) return rewriteConstexprIf(*branch);
  if (const auto* group = dyn_cast<DeclStmt>(&statement)) return rewriteDeclarations(*group);
  if (const auto* loop = dyn_cast<CXXForRangeStmt>(&statement)) return rewriteRangeFor(*loop);
  if (const auto* exit = dyn_cast<ReturnStmt>(&statement);
      exit && exit->getRetValue() && !lambda_) {
    const QualType type = function_->getReturnType();
    if (result_ == Space::None) result_ = targetOf(*exit->getRetValue(), type);
    expect(result_, *exit->getRetValue(), type);
  }
  refuseIf(isa<GotoStmt, IndirectGotoStmt, LabelStmt>(statement), location, "it uses goto");
  refuseIf(isa<AsmStmt>(statement), location, "it has inline PTX");
  refuseIf(
      !isa<CompoundStmt, NullStmt, IfStmt, SwitchStmt, SwitchCase, ForStmt, WhileStmt, DoStmt,
           BreakStmt, ContinueStmt, ReturnStmt, AttributedStmt>(statement),
      location,
      std::string("it has a statement that Metal lacks (") + statement.getStmtClassName() + ")");
  visitChildren(statement);
}

/// It is newer than Metal's C++, so only the arm that is taken stays.
void Rewriter::rewriteConstexprIf(const IfStmt& branch) {
  const Stmt* taken = branch.getNondiscardedCase(workbench_.context).value_or(nullptr);
  const Stmt* last = branch.getElse() != nullptr ? branch.getElse() : branch.getThen();
  Span whole = spanOf(branch);
  // An arm that a template discards has become a block, whatever it was.
  if (!text_.is(whole.last, ";") && !text_.is(whole.last, "}"))
    whole.last = text_.next(whole.last + 1, ";");
  if (taken == nullptr) {
    return edits_.replace(whole,
                          isa_and_nonnull<CompoundStmt>(facts_.parentOf(branch)) ? "" : "{}");
  }
  Span kept = spanOf(*taken);
  if (isa<Expr>(taken)) ++kept.last;
  edits_.erase({whole.first, kept.first - 1});
  if (taken != last) edits_.cutOff({kept.last + 1, whole.last});
  if (!isa<CompoundStmt, Expr, ReturnStmt>(taken)) edits_.wrap(kept, "{ ", " }");
  visit(taken);
}

void Rewriter::rewriteRangeFor(const CXXForRangeStmt& loop) {
  const Expr& range = *loop.getRangeInit();
  const VarDecl& element = *loop.getLoopVariable();
  const ArrayType* array = workbench_.context.getAsConstantArrayType(range.getType());
  const bool isPlain = array != nullptr && loop.getInit() == nullptr &&
                       !isa<DecompositionDecl>(element) && placeOf(range) == Space::Thread &&
                       !holdsPointer(element.getType()) &&
                       workbench_.context.hasSameUnqualifiedType(
                           array->getElementType(), element.getType().getNonReferenceType());
  if (refuseIf(!isPlain, loop.getBeginLoc(), "a for loop ranges over other than a local array"))
    return;
  spaces_[&element] = Space::Thread;
  declare(element);
  qualify(element.getTypeSourceInfo()->getTypeLoc(), Space::Thread);
  visit(&range);
  visit(loop.getBody());
}

void Rewriter::rewriteDeclarations(const DeclStmt& group) {
  std::vector<std::pair<const VarDecl*, Space>> variables;
  TypeLoc base;
  for (const Decl* declaration : group.decls()) {
    const SourceLocation location = declaration->getLocation();
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (const auto* named = dyn_cast<NamedDecl>(declaration)) declare(*named);
    const auto* directive = dyn_cast<UsingDirectiveDecl>(declaration);
    if (isa<StaticAssertDecl>(declaration) ||
        (directive && isFromSystem(*directive->getNominatedNamespace()))) {
      edits_.erase(spanOf(group));
    } else if (const auto* record = dyn_cast<CXXRecordDecl>(declaration)) {
      for (const Decl* member : record->decls()) {
        refuseIf(!member->isImplicit() && !isa<FieldDecl>(member), location,
                 "a local struct has more than fields");
        if (isa<FieldDecl>(member)) rewriteMember(*member);
      }
    } else if (variable == nullptr) {
      rewriteMember(*declaration);
    } else if (variable->hasAttr<CUDASharedAttr>()) {
      return rewriteShared(group);
    } else {
      refuseIf(isa<DecompositionDecl>(variable), location,
               "structured bindings are newer than Metal's C++");
      refuseIf(
          !variable->hasLocalStorage() && !(variable->getType().isConstant(workbench_.context) &&
                                            variable->hasConstantInitialization()),
          location, "it has a static variable");
      eraseWord({spanOf(group).first, tokenAt(location)}, "static");
      check(variable->getType(), location);
      rewriteAlignment(*variable);
      const bool points =
          variable->getType()->isPointerType() || variable->getType()->isReferenceType();
      const Space space = points ? spaceOf(*variable) : Space::Device;
      Space baseSpace = Space::None;
      std::tie(base, baseSpace) = qualifyLevels(variable->getTypeSourceInfo()->getTypeLoc(), space);
      variables.emplace_back(variable, baseSpace);
      if (variable->hasInit()) expect(space, *variable->getInit(), variable->getType());
      const llvm::SaveAndRestore constant(isConstant_, variable->isConstexpr());
      visit(variable->getInit());
    }
  }
  if (variables.empty() || workbench_.refusal) return;
  qualifyGroup(group, spanOf(base.getSourceRange()), variables);
}

/// Variables that share a type but not an address space are declared apart.
void Rewriter::qualifyGroup(const DeclStmt& group, Span type,
                            ArrayRef<std::pair<const VarDecl*, Space>> variables) {
  const auto prefix = [](Space space) { return space == Space::None ? "" : nameOf(space) + " "; };
  for (size_t index = 1; index < variables.size(); ++index) {
    const auto [previous, previousSpace] = variables[index - 1];
    const Space space = variables[index].second;
    if (space == previousSpace) continue;
    refuseIf(!isa_and_nonnull<CompoundStmt>(facts_.parentOf(group)) ||
                 text_.is(type.last + 1, "const") ||
                 variables.size() != size_t(llvm::size(group.decls())),
             group.getBeginLoc(), "one declaration has variables of several address spaces");
    edits_.replace(text_.next(tokenAt(previous->getEndLoc()) + 1, ","),
                   "; " + prefix(space) + render({spanOf(group).first, type.last}));
  }
  edits_.wrap(type, prefix(variables.front().second));
}

/// Whether its type is written with a name that the function declares.
bool Rewriter::namesLocal(const VarDecl& variable) {
  const Span type = spanOf(variable.getTypeSourceInfo()->getTypeLoc().getSourceRange());
  return llvm::any_of(declared_, [&](const std::string& name) {
    return name != variable.getName() && text_.mentions(type, name);
  });
}

/// With the author's own words for its type, where they mean the same in the signature.
std::string Rewriter::sharedAsParameter(const VarDecl& variable, bool isDeclaredAlone) {
  const std::string declarator = referenceTo(variable, text_.legalName(variable.getName()));
  if (!isDeclaredAlone || namesLocal(variable)) return spellShared(variable.getType(), declarator);
  const size_t name = tokenAt(variable.getLocation());
  const Span type = spanOf(variable.getTypeSourceInfo()->getTypeLoc().getSourceRange());
  if (type.last < name) return "threadgroup " + render(type) + declarator;
  return "threadgroup " + render({type.first, name - 1}) + " " + declarator +
         render({name + 1, type.last});
}

/// A kernel keeps its own variables. Those of another function become its parameters.
void Rewriter::rewriteShared(const DeclStmt& group) {
  const Span whole = spanOf(group);
  const bool isInKernel = function_->hasAttr<CUDAGlobalAttr>();
  for (const Decl* declaration : group.decls()) {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    const SourceLocation location = declaration->getLocation();
    if (refuseIf(variable == nullptr || lambda_ != nullptr, location,
                 "it declares shared memory in an unusual way")) {
      return;
    }
    const CXXRecordDecl* record =
        variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    refuseIf(
        record != nullptr && !record->hasTrivialDefaultConstructor() && !isDynamicShared(*variable),
        location, "a shared variable has a constructor");
    refuseIf(variable->getType()->getBaseElementTypeUnsafe()->isPointerType(), location,
             "it keeps a pointer in shared memory");
    check(variable->getType(), location, /*isInMemory=*/true);
    rewriteType(variable->getTypeSourceInfo()->getTypeLoc());
    if (isInKernel) rewriteAlignment(*variable);
    if (declaration != *group.decl_begin()) declare(*variable);
    if (isDynamicShared(*variable)) {
      refuseIf(!group.isSingleDecl(), location, "it declares shared memory in an unusual way");
      dynamicShared_.insert({variable, whole});
    } else if (isInKernel) {
      eraseWord(whole, "static");
      ownShared_[variable] = "";
      sharedStatements_.insert(whole.first);
    } else {
      ownShared_[variable] = sharedAsParameter(*variable, group.isSingleDecl());
      effects_.variables.insert(variable);
    }
  }
  if (!isInKernel && !isDynamicShared(cast<VarDecl>(**group.decl_begin()))) edits_.erase(whole);
}

/// Its parameters are fixed: a reference is to thread memory, and a pointer to device memory.
void Rewriter::rewriteLambda(const LambdaExpr& lambda) {
  const CXXMethodDecl& method = *lambda.getCallOperator();
  const SourceLocation location = lambda.getBeginLoc();
  if (refuseIf(lambda.isGenericLambda() || function_ == nullptr ||
                   method.getReturnType()->isPointerType() ||
                   method.getReturnType()->isReferenceType(),
               location, "a lambda is generic, or returns a pointer or a reference")) {
    return;
  }
  for (const LambdaCapture& capture : lambda.captures()) {
    const bool copiesReference = capture.getCaptureKind() == LCK_ByCopy &&
                                 capture.getCapturedVar()->getType()->isReferenceType();
    refuseIf(copiesReference || lambda.isInitCapture(&capture) ||
                 capture.getCaptureKind() == LCK_StarThis,
             location, "a lambda captures other than plain variables");
  }
  for (const ParmVarDecl* parameter : method.parameters()) {
    const Space space = parameter->getType()->isReferenceType() ? Space::Thread : Space::Device;
    spaces_[parameter] = space;
    declare(*parameter);
    refuseIf(parameter->hasDefaultArg(), location, "a lambda has a default argument");
    check(parameter->getType(), location);
    qualify(parameter->getTypeSourceInfo()->getTypeLoc(), space);
  }
  if (lambda.hasExplicitResultType()) rewriteType(method.getFunctionTypeLoc().getReturnLoc());
  const llvm::SaveAndRestore inside(lambda_, &lambda);
  const llvm::SaveAndRestore byReference(capturesAll_,
                                         capturesAll_ && lambda.getCaptureDefault() == LCD_ByRef);
  visit(lambda.getBody());
}

}  // namespace smelt::translate::metal
