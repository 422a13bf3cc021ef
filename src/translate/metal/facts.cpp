#include "translate/metal/facts.h"

#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/SaveAndRestore.h>

#include "translate/metal/library.h"

namespace smelt::translate::metal {
using namespace clang;
using llvm::ConstantRange;

namespace {

ConstantRange between(uint64_t low, uint64_t high) {
  return {llvm::APInt(32, low), llvm::APInt(32, high + 1)};
}

/// Within CUDA's limits on a launch.
ConstantRange rangeOfBuiltin(StringRef name, bool isX) {
  const uint64_t blocks = isX ? INT32_MAX : UINT16_MAX;
  if (name == "threadIdx") return between(0, 1023);
  if (name == "blockDim") return between(1, 1024);
  return name == "blockIdx" ? between(0, blocks - 1) : between(1, blocks);
}

const Expr* onlyResultOf(const FunctionDecl* function) {
  const auto* body = dyn_cast_or_null<CompoundStmt>(function ? function->getBody() : nullptr);
  if (body == nullptr || body->size() != 1 || isFromSystem(*function)) return nullptr;
  const auto* result = dyn_cast<ReturnStmt>(body->body_front());
  return result != nullptr ? result->getRetValue() : nullptr;
}

bool breaksOut(const Stmt* statement) {
  if (statement == nullptr || isLoop(*statement) || isa<SwitchStmt>(statement)) return false;
  return isa<BreakStmt>(statement) || llvm::any_of(statement->children(), breaksOut);
}

/// Whether running it may give threads different results from the same inputs.
bool tellsThreadsApart(const Stmt& statement, std::set<const FunctionDecl*>& seen) {
  if (const DeclRefExpr* builtin = builtinIn(statement)) {
    return builtin->getDecl()->getName() == "threadIdx";
  }
  const FunctionDecl* callee = nullptr;
  if (const auto* call = dyn_cast<CallExpr>(&statement)) callee = call->getDirectCallee();
  if (const auto* made = dyn_cast<CXXConstructExpr>(&statement)) callee = made->getConstructor();
  const auto tells = [&](const Stmt* part) { return part && tellsThreadsApart(*part, seen); };
  if (callee != nullptr && isFromSystem(*callee) && callee->getIdentifier() != nullptr) {
    if (isa<CXXMethodDecl>(callee)) return callee->getName() != "size";
    const auto equivalent = equivalentOf(callee->getName());
    if (equivalent && (equivalent->kind == Equivalent::Kind::Atomic ||
                       equivalent->meets == Equivalent::Meets::Warp)) {
      return true;
    }
  } else if (callee != nullptr && !isFromSystem(*callee) && seen.insert(callee).second) {
    const auto* constructor = dyn_cast<CXXConstructorDecl>(callee);
    if (tells(callee->getBody()) || (constructor != nullptr && !constructor->isTrivial())) {
      return true;
    }
  }
  return llvm::any_of(statement.children(), tells);
}

}  // namespace

bool isFromSystem(const Decl& declaration) {
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function != nullptr && function->isImplicit() && function->getBuiltinID() != 0) return true;
  return declaration.getLocation().isInvalid() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

const VarDecl* variableIn(const Expr& expression) {
  const auto* reference = dyn_cast<DeclRefExpr>(expression.IgnoreParenImpCasts());
  return reference != nullptr ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

const DeclRefExpr* builtinIn(const Stmt& statement) {
  const auto* read = dyn_cast<PseudoObjectExpr>(&statement);
  const auto* axis =
      read ? dyn_cast<MSPropertyRefExpr>(read->getSyntacticForm()->IgnoreParens()) : nullptr;
  const auto* base = axis ? dyn_cast<OpaqueValueExpr>(axis->getBaseExpr()) : nullptr;
  const auto* name = base ? dyn_cast<DeclRefExpr>(base->getSourceExpr()->IgnoreParens()) : nullptr;
  return name != nullptr && isFromSystem(*name->getDecl()) ? name : nullptr;
}

bool isPlainCopy(const Stmt& statement) {
  if (const auto* made = dyn_cast<CXXConstructExpr>(&statement)) {
    return made->getConstructor()->isCopyOrMoveConstructor() && made->getConstructor()->isTrivial();
  }
  const auto* call = dyn_cast<CXXOperatorCallExpr>(&statement);
  return call != nullptr && call->getOperator() == OO_Equal && call->getDirectCallee() != nullptr &&
         call->getDirectCallee()->isTrivial();
}

const Expr* conditionOf(const Stmt& statement) {
  if (const auto* branch = dyn_cast<IfStmt>(&statement)) return branch->getCond();
  if (const auto* choice = dyn_cast<SwitchStmt>(&statement)) return choice->getCond();
  if (const auto* choice = dyn_cast<ConditionalOperator>(&statement)) return choice->getCond();
  if (const auto* loop = dyn_cast<ForStmt>(&statement)) return loop->getCond();
  if (const auto* loop = dyn_cast<WhileStmt>(&statement)) return loop->getCond();
  if (const auto* loop = dyn_cast<DoStmt>(&statement)) return loop->getCond();
  const auto* operation = dyn_cast<BinaryOperator>(&statement);
  return operation != nullptr && operation->isLogicalOp() ? operation->getLHS() : nullptr;
}

bool isLoop(const Stmt& statement) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
}

bool alwaysReturns(const Stmt* statement, const ASTContext& context) {
  if (statement == nullptr || isa<ReturnStmt>(statement)) return statement != nullptr;
  const auto returns = [&](const Stmt* part) { return alwaysReturns(part, context); };
  if (const auto* block = dyn_cast<CompoundStmt>(statement)) {
    // A later case of a switch may be entered directly.
    for (const Stmt* part : llvm::reverse(block->body())) {
      if (returns(part) || isa<SwitchCase>(part)) return returns(part);
    }
    return false;
  }
  if (const auto* label = dyn_cast<SwitchCase>(statement)) return returns(label->getSubStmt());
  if (const auto* marked = dyn_cast<AttributedStmt>(statement))
    return returns(marked->getSubStmt());
  if (const auto* branch = dyn_cast<IfStmt>(statement)) {
    const std::optional<const Stmt*> taken = branch->getNondiscardedCase(context);
    return taken ? returns(*taken) : returns(branch->getThen()) && returns(branch->getElse());
  }
  if (llvm::any_of(statement->children(), breaksOut)) return false;
  if (const auto* choice = dyn_cast<SwitchStmt>(statement)) {
    const SwitchCase* label = choice->getSwitchCaseList();
    while (label != nullptr && !isa<DefaultStmt>(label)) label = label->getNextSwitchCase();
    return (label != nullptr || choice->isAllEnumCasesCovered()) && returns(choice->getBody());
  }
  const Expr* test = conditionOf(*statement);
  bool isEndless = test == nullptr;
  if (test != nullptr) test->EvaluateAsBooleanCondition(isEndless, context);
  return isa<ForStmt, WhileStmt, DoStmt>(statement) && isEndless;
}

void Facts::add(const Stmt* root) {
  if (root == nullptr) return;
  if (const auto* reference = dyn_cast<DeclRefExpr>(root)) {
    if (const VarDecl* variable = variableIn(*reference))
      references_[variable].push_back(reference);
  }
  if (const auto* group = dyn_cast<DeclStmt>(root)) {
    for (const Decl* each : group->decls()) {
      if (const auto* variable = dyn_cast<VarDecl>(each)) declarations_[variable] = root;
    }
  }
  for (const Stmt* child : root->children()) {
    if (child != nullptr && parents_.emplace(child, root).second) add(child);
  }
}

const Stmt* Facts::parentOf(const Stmt& statement) const {
  const auto found = parents_.find(&statement);
  return found == parents_.end() ? nullptr : found->second;
}

const Stmt* Facts::userOf(const Stmt& statement) const {
  const Stmt* user = parentOf(statement);
  return isa_and_nonnull<ParenExpr, ExprWithCleanups>(user) ? userOf(*user) : user;
}

bool Facts::isWithin(const Stmt& inner, const Stmt* outer) const {
  const Stmt* parent = parentOf(inner);
  return &inner == outer || (parent != nullptr && isWithin(*parent, outer));
}

Facts::Step Facts::follow(const Expr& lvalue) const {
  const auto* user = dyn_cast_or_null<Expr>(userOf(lvalue));
  if (user == nullptr) return {};
  if (const auto* cast = dyn_cast<CastExpr>(user)) {
    if (cast->getCastKind() == CK_NoOp && cast->isGLValue()) return follow(*cast);
    const auto* element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(*cast));
    if (cast->getCastKind() == CK_ArrayToPointerDecay && element != nullptr)
      return follow(*element);
    const bool reads = cast->getCastKind() == CK_LValueToRValue || cast->getCastKind() == CK_ToVoid;
    return {user, reads ? Use::Read : Use::Escape};
  }
  if (const auto* member = dyn_cast<MemberExpr>(user)) {
    if (isa<FieldDecl>(member->getMemberDecl())) return follow(*member);
    return {user, isFromSystem(*member->getMemberDecl()) ? Use::Read : Use::Escape};
  }
  if (isa<ConditionalOperator>(user)) return follow(*user);
  if (isa<UnaryExprOrTypeTraitExpr>(user)) return {user, Use::Read};
  const auto* step = dyn_cast<UnaryOperator>(user);
  const auto* operation = dyn_cast<BinaryOperator>(user);
  if ((step && step->isIncrementDecrementOp()) || (operation && operation->isAssignmentOp())) {
    return {user, Use::Write};
  }
  // The functions of CUDA that Metal has take values, or are operators.
  const auto* call = dyn_cast<CallExpr>(user);
  const bool takesValue = call != nullptr && call->getDirectCallee() != nullptr &&
                          isFromSystem(*call->getDirectCallee());
  if (!takesValue && !isPlainCopy(*user)) return {user, Use::Escape};
  const bool isTarget = isa<CXXOperatorCallExpr>(user) && !lvalue.getType().isConstQualified() &&
                        call->getArg(0)->IgnoreParens() == &lvalue;
  return {user, isTarget ? Use::Write : Use::Read};
}

Use Facts::useOf(const Expr& lvalue) const { return follow(lvalue).use; }

ArrayRef<const DeclRefExpr*> Facts::referencesTo(const VarDecl& variable) const {
  const auto found = references_.find(&variable);
  if (found == references_.end()) return {};
  return found->second;
}

bool Facts::isOnlyRead(const VarDecl& variable) const {
  return llvm::all_of(referencesTo(variable),
                      [&](const DeclRefExpr* each) { return useOf(*each) == Use::Read; });
}

const VarDecl* Facts::counterOf(const Stmt& loop) const {
  const auto* counted = dyn_cast<ForStmt>(&loop);
  const auto* test = counted ? dyn_cast_or_null<BinaryOperator>(counted->getCond()) : nullptr;
  if (test == nullptr || !test->isRelationalOp() || counted->getInc() == nullptr) return nullptr;
  const VarDecl* counter = variableIn(*test->getLHS());
  if (counter == nullptr || !counter->hasLocalStorage() || !counter->getType()->isIntegerType()) {
    return nullptr;
  }
  unsigned steps = 0;
  for (const DeclRefExpr* reference : referencesTo(*counter)) {
    const Step step = follow(*reference);
    if (step.use == Use::Read || isWithin(*reference, counted->getInit())) continue;
    if (step.use == Use::Escape || step.user != counted->getInc()) return nullptr;
    ++steps;
  }
  return steps == 1 ? counter : nullptr;
}

ConstantRange Facts::everyValue(const Expr& expression) const {
  return ConstantRange::getFull(context_.getIntWidth(expression.getType()));
}

ConstantRange Facts::rangeOf(const Expr& expression) const {
  const Expr& inner = *expression.IgnoreParens();
  const llvm::SaveAndRestore deeper(depth_, depth_ + 1);
  if (depth_ > 24 || inner.isValueDependent()) return everyValue(inner);
  const unsigned width = context_.getIntWidth(inner.getType());
  if (Expr::EvalResult known; inner.EvaluateAsInt(known, context_)) {
    return known.Val.getInt().extOrTrunc(width);
  }
  if (const DeclRefExpr* builtin = builtinIn(inner)) {
    const auto* axis =
        cast<MSPropertyRefExpr>(cast<PseudoObjectExpr>(inner).getSyntacticForm()->IgnoreParens());
    return rangeOfBuiltin(builtin->getDecl()->getName(), axis->getPropertyDecl()->getName() == "x");
  }
  if (const auto* cast = dyn_cast<CastExpr>(&inner)) {
    const Expr& from = *cast->getSubExpr();
    if (!llvm::is_contained({CK_IntegralCast, CK_LValueToRValue, CK_NoOp}, cast->getCastKind()) ||
        !from.getType()->isIntegralOrEnumerationType()) {
      return everyValue(inner);
    }
    return from.getType()->isSignedIntegerOrEnumerationType() ? rangeOf(from).sextOrTrunc(width)
                                                              : rangeOf(from).zextOrTrunc(width);
  }
  if (const auto* operation = dyn_cast<BinaryOperator>(&inner)) return rangeOfOperation(*operation);
  if (const auto* reference = dyn_cast<DeclRefExpr>(&inner)) return rangeOfVariable(*reference);
  if (const auto* choice = dyn_cast<ConditionalOperator>(&inner)) {
    return rangeOf(*choice->getTrueExpr()).unionWith(rangeOf(*choice->getFalseExpr()));
  }
  const auto* call = dyn_cast<CallExpr>(&inner);
  const Expr* result = call != nullptr ? onlyResultOf(call->getDirectCallee()) : nullptr;
  return result != nullptr ? rangeOf(*result) : everyValue(inner);
}

ConstantRange Facts::rangeOfOperation(const BinaryOperator& operation) const {
  if (!operation.getLHS()->getType()->isIntegerType() ||
      !operation.getRHS()->getType()->isIntegerType() || operation.isAssignmentOp() ||
      operation.getType()->isBooleanType() || operation.isCommaOp()) {
    return everyValue(operation);
  }
  const ConstantRange left = rangeOf(*operation.getLHS());
  const ConstantRange right = rangeOf(*operation.getRHS());
  const bool isSigned = operation.getType()->isSignedIntegerType();
  const unsigned wrapping = isSigned ? llvm::OverflowingBinaryOperator::NoSignedWrap : 0;
  if (operation.isShiftOp()) {
    if (right.getUnsignedMax().uge(left.getBitWidth())) return everyValue(operation);
    const ConstantRange count = right.zextOrTrunc(left.getBitWidth());
    if (operation.getOpcode() == BO_Shl) return left.shl(count);
    return isSigned ? left.ashr(count) : left.lshr(count);
  }
  switch (operation.getOpcode()) {
    case BO_Add:
      return left.addWithNoWrap(right, wrapping);
    case BO_Sub:
      return left.subWithNoWrap(right, wrapping);
    case BO_Mul:
      return left.multiplyWithNoWrap(right, wrapping);
    case BO_Div:
      return isSigned ? left.sdiv(right) : left.udiv(right);
    case BO_Rem:
      return isSigned ? left.srem(right) : left.urem(right);
    case BO_And:
      return left.binaryAnd(right);
    default:
      return everyValue(operation);
  }
}

ConstantRange Facts::rangeOfVariable(const DeclRefExpr& reference) const {
  const VarDecl* variable = variableIn(reference);
  const auto declaration = declarations_.find(variable);
  if (declaration == declarations_.end() || !variable->hasLocalStorage() || !variable->hasInit() ||
      !variable->getType()->isIntegerType()) {
    return everyValue(reference);
  }
  if (variable->getType().isConstQualified() || isOnlyRead(*variable)) {
    return rangeOf(*variable->getInit());
  }
  const auto* loop = dyn_cast_or_null<ForStmt>(parentOf(*declaration->second));
  const bool counts = loop && counterOf(*loop) == variable && isWithin(reference, loop->getBody());
  return counts ? rangeOfCounter(*loop, *variable) : everyValue(reference);
}

/// The loop's test bounds it on one side, and its first value on the other if it never turns back.
ConstantRange Facts::rangeOfCounter(const ForStmt& loop, const VarDecl& counter) const {
  const auto& test = *cast<BinaryOperator>(loop.getCond());
  if (!context_.hasSameUnqualifiedType(test.getLHS()->getType(), counter.getType())) {
    return everyValue(*counter.getInit());
  }
  using Compare = llvm::CmpInst;
  const bool isSigned = counter.getType()->isSignedIntegerType();
  const auto allowedBy = [&](Compare::Predicate order, const Expr& bound) {
    return ConstantRange::makeAllowedICmpRegion(
        isSigned ? llvm::ICmpInst::getSignedPredicate(order) : order, rangeOf(bound));
  };
  const Compare::Predicate orders[] = {Compare::ICMP_ULT, Compare::ICMP_UGT, Compare::ICMP_ULE,
                                       Compare::ICMP_UGE};
  ConstantRange tested = allowedBy(orders[test.getOpcode() - BO_LT], *test.getRHS());

  const auto* step = dyn_cast<UnaryOperator>(loop.getInc());
  bool rises = step != nullptr && isSigned && step->isIncrementOp();
  bool falls = step != nullptr && isSigned && step->isDecrementOp();
  const auto* update = dyn_cast<CompoundAssignOperator>(loop.getInc());
  if (update != nullptr && update->getRHS()->getType()->isIntegerType() &&
      rangeOf(*update->getRHS()).isAllNonNegative()) {
    const BinaryOperatorKind kind = update->getOpcode();
    const bool staysSigned = update->getComputationResultType()->isSignedIntegerType() && isSigned;
    rises = staysSigned && kind == BO_AddAssign;
    falls =
        (staysSigned && kind == BO_SubAssign) || ((kind == BO_DivAssign || kind == BO_ShrAssign) &&
                                                  (!isSigned || tested.isAllNonNegative()));
  }
  if (!rises && !falls) return tested;
  return tested.intersectWith(
      allowedBy(rises ? Compare::ICMP_UGE : Compare::ICMP_ULE, *counter.getInit()));
}

bool Facts::varies(const Stmt& expression) const {
  const auto readsVarying = [&](const Stmt* part, const auto& self) -> bool {
    if (part == nullptr) return false;
    // A static member, such as a tile's size, is the same whatever the object.
    const auto* member = dyn_cast<MemberExpr>(part);
    if (member != nullptr && !member->getMemberDecl()->isCXXInstanceMember()) return false;
    const auto* reference = dyn_cast<DeclRefExpr>(part);
    return isa<CXXThisExpr>(part) || (reference && varying_.contains(variableIn(*reference))) ||
           llvm::any_of(part->children(), [&](const Stmt* child) { return self(child, self); });
  };
  std::set<const FunctionDecl*> seen;
  return readsVarying(&expression, readsVarying) || tellsThreadsApart(expression, seen);
}

/// Whether some threads may jump out of a loop's body while others go on.
bool Facts::leavesUnevenly(const Stmt& statement, bool isUneven) const {
  if (isa<BreakStmt, ContinueStmt>(statement)) return isUneven;
  const Expr* condition = conditionOf(statement);
  isUneven = isUneven || (condition != nullptr && varies(*condition));
  return llvm::any_of(statement.children(), [&](const Stmt* child) {
    return child != nullptr && !isLoop(*child) && !isa<Expr>(child) &&
           leavesUnevenly(*child, isUneven);
  });
}

bool Facts::diverges(const Stmt& statement) const {
  const Expr* condition = conditionOf(statement);
  return (condition != nullptr && varies(*condition)) ||
         (isLoop(statement) && leavesUnevenly(statement, false));
}

bool Facts::returnsUnevenly(const Stmt& statement, bool isUneven) const {
  if (isa<ReturnStmt>(statement)) return isUneven;
  isUneven = isUneven || diverges(statement);
  return llvm::any_of(statement.children(), [&](const Stmt* child) {
    return child != nullptr && !isa<Expr>(child) && returnsUnevenly(*child, isUneven);
  });
}

bool Facts::isReachedByAll(const Stmt& statement, const Stmt& body) const {
  const Stmt* outer = parentOf(statement);
  if (outer == nullptr) return &statement == &body;
  if (isLoop(*outer)) {
    return !diverges(*outer) && !returnsUnevenly(*outer, false) && isReachedByAll(*outer, body);
  }
  if (diverges(*outer) && &statement != conditionOf(*outer)) return false;
  for (const Stmt* earlier : outer->children()) {
    if (earlier == &statement) break;
    if (earlier == nullptr) continue;
    if (returnsUnevenly(*earlier, false) || (!isLoop(*earlier) && leavesUnevenly(*earlier, false)))
      return false;
  }
  return isReachedByAll(*outer, body);
}

bool Facts::becomesVarying(const VarDecl& variable) const {
  if (!variable.hasLocalStorage()) return false;
  if (variable.hasInit() && varies(*variable.getInit())) return true;
  const auto declaration = declarations_.find(&variable);
  return llvm::any_of(referencesTo(variable), [&](const DeclRefExpr* reference) {
    const Step step = follow(*reference);
    if (step.use == Use::Read || variable.getType().isConstQualified()) return false;
    if (step.use == Use::Escape || varies(*step.user)) return true;
    for (const Stmt* outer = step.user; outer != nullptr; outer = parentOf(*outer)) {
      if (declaration != declarations_.end() && isWithin(*declaration->second, outer)) break;
      if (diverges(*outer)) return true;
    }
    return false;
  });
}

void Facts::findVarying(std::set<const VarDecl*> parameters) {
  varying_ = std::move(parameters);
  for (bool grew = true; grew;) {
    grew = false;
    for (const auto& [variable, references] : references_) {
      if (varying_.contains(variable) || !becomesVarying(*variable)) continue;
      varying_.insert(variable);
      grew = true;
    }
  }
}

}  // namespace smelt::translate::metal
