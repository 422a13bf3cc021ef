// Calls of the functions of CUDA and of the C++ library.
#include "translate/metal/names.h"
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;
using Kind = Equivalent::Kind;

namespace {

constexpr const char* allMemory = "mem_flags::mem_threadgroup | mem_flags::mem_device";

bool isOfGroups(const FunctionDecl& function) {
  return StringRef(function.getQualifiedNameAsString()).starts_with("cooperative_groups::");
}

Meetings meetingsOf(Equivalent::Meets meets) {
  return {.block = {.happens = meets == Equivalent::Meets::Block},
          .warp = {.happens = meets == Equivalent::Meets::Warp}};
}

/// Whether a loop around an atomic call, whose result is used, ends without another thread's help.
bool cannotWait(const CallExpr& call, const Facts& facts, const ASTContext& context) {
  const StringRef name = call.getDirectCallee()->getName();
  const Expr& operand = *call.getArg(1);
  if (name.starts_with("atomicCAS")) {
    const VarDecl* expected = variableIn(operand);  // As in a loop that retries an update.
    return expected != nullptr && !call.getArg(2)->isEvaluatable(context) &&
           (!facts.isOnlyRead(*expected) || isa<CallExpr>(call.getArg(2)->IgnoreParenImpCasts()));
  }
  bool isNonZero = true;
  return (name.starts_with("atomicAdd") || name.starts_with("atomicSub")) &&
         (!operand.EvaluateAsBooleanCondition(isNonZero, context) || isNonZero);
}

}  // namespace

const VarDecl& Workbench::voteCounter() {
  if (votes == nullptr) {
    votes = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                            &context.Idents.get("block_votes"), context.UnsignedIntTy, nullptr,
                            SC_Static);
    votes->addAttr(CUDASharedAttr::CreateImplicit(context));
  }
  return *votes;
}

std::optional<Equivalent> Rewriter::equivalentFor(const FunctionDecl& function) {
  if (function.getIdentifier() == nullptr) return std::nullopt;
  const auto* method = dyn_cast<CXXMethodDecl>(&function);
  const std::string scope = method != nullptr ? method->getParent()->getNameAsString() + "::" : "";
  return equivalentOf(scope + function.getName().str());
}

/// Replaces the function's name, with its namespace and template arguments.
void Rewriter::rename(const CallExpr& call, std::string text) {
  const size_t last = StringRef(text).find_last_of("(:") + 1;
  const StringRef name = StringRef(text).substr(last);
  const bool isHidden = declared_.contains(name.str()) && isLibraryName(name);
  if (isHidden && (last == 0 || text[last - 1] == '(')) text.insert(last, "metal::");
  edits_.wrap(spanOf(call), "", std::string(StringRef(text).count('('), ')'));
  edits_.replace(spanOf(*call.getCallee()), text);
}

void Rewriter::rewriteLibraryCall(const CallExpr& call, const FunctionDecl& callee) {
  if (const auto* each = dyn_cast<CXXOperatorCallExpr>(&call)) return rewriteHalfOperator(*each);
  if (isa<CXXConversionDecl>(callee)) return rewriteConversion(cast<CXXMemberCallExpr>(call));
  if (isOfGroups(callee)) return rewriteGroupCall(call, callee);
  const std::string name = callee.getNameAsString();
  std::optional<Equivalent> equivalent = equivalentFor(callee);
  if (const auto vector = vectorOf(call.getType()); vector && name.starts_with("make_")) {
    equivalent = {Kind::Call, (vector->isNative ? "" : "make_") + vector->name()};
  }
  // Those of the C++ library differ from Metal's for NaN, and give a reference.
  const bool isStandard =
      call.isGLValue() && (!call.getType()->isIntegerType() || call.getNumArgs() != 2 ||
                           facts_.useOf(call) != Use::Read);
  if (refuseIf(!equivalent || isStandard ||
                   (equivalent->kind == Kind::Infix && call.getArg(0)->getType()->isIntegerType()),
               call.getBeginLoc(), "it calls " + name + ", which has no equivalent in Metal")) {
    return;
  }
  meetings_[&call] = meetingsOf(equivalent->meets);
  const Span parentheses{spanOf(*call.getCallee()).last + 1, tokenAt(call.getRParenLoc())};
  const bool dropsMask = equivalent->kind == Kind::Shuffle || equivalent->kind == Kind::Barrier;
  refuseIf(dropsMask && call.getNumArgs() > 0 &&
               call.getArg(0)->HasSideEffects(workbench_.context, false),
           call.getBeginLoc(), "a mask of lanes has side effects");
  switch (equivalent->kind) {
    case Kind::Same:
      return;
    case Kind::Infix:
      return rewriteInfix(call, equivalent->text);
    case Kind::Atomic:
      return rewriteAtomic(call, equivalent->text);
    case Kind::Load:
      return rewriteLoad(call);
    case Kind::Barrier:
      rename(call, equivalent->text);
      return edits_.replace(parentheses, std::string("(") + allMemory + ")");
    case Kind::Count:
      pass(workbench_.voteCounter(), call.getBeginLoc());
      edits_.replace(parentheses.last, ", " + nameOfPassed(workbench_.voteCounter()) + ")");
      break;
    case Kind::Shuffle:
      edits_.erase({parentheses.first + 1, spanOf(*call.getArg(1)).first - 1});
      break;
    default:
      break;
  }
  rename(call, equivalent->text);
  const bool shuffles = equivalent->text.starts_with("warp_shuffle");
  if (shuffles) edits_.replace(parentheses.first, "(" + lanesAt(call) + ", ");
  const bool makesVector =
      vectorOf(call.getType()) && equivalent->kind == Kind::Call && call.getNumArgs() > 1;
  for (unsigned index = dropsMask ? 1 : 0; index < call.getNumArgs(); ++index) {
    const Expr& argument = *call.getArg(index);
    const QualType type = callee.getParamDecl(index)->getType();
    if (type->isPointerType()) expect(Space::Thread, argument, type);
    // Of a warp function's arguments, only the value that is exchanged picks an overload.
    const bool isExchanged = shuffles && index == unsigned(dropsMask);
    if (makesVector || (equivalent->meets != Equivalent::Meets::Nobody && !isExchanged)) {
      visit(&argument);
    } else {
      convert(argument, equivalent->kind == Kind::Math ? call.getType() : type);
    }
  }
  const std::optional<Vector> from =
      call.getNumArgs() == 1 ? vectorOf(call.getArg(0)->getType()) : std::nullopt;
  refuseIf(
      from && vectorOf(call.getType()) && (!from->isNative || !vectorOf(call.getType())->isNative),
      call.getBeginLoc(), "it converts between half2 and a float2 that cannot be Metal's");
}

void Rewriter::rewriteLoad(const CallExpr& call) {
  const Expr& pointer = *call.getArg(0);
  const Span whole = spanOf(call);
  for (const Type* scalar : scalarsOf(call.getType(), workbench_.context)) {
    effects_.reads.emplace(spaceOf(pointer), scalar);
  }
  const auto* address = dyn_cast<UnaryOperator>(pointer.IgnoreImpCasts());
  if (address != nullptr && address->getOpcode() == UO_AddrOf &&
      isa<ArraySubscriptExpr>(address->getSubExpr())) {
    edits_.erase({whole.first, tokenAt(address->getOperatorLoc())});
    edits_.cutOff({whole.last, whole.last});
    return visit(address->getSubExpr());
  }
  edits_.replace(spanOf(*call.getCallee()), "");
  edits_.wrap(whole, "", "[0]");
  visit(&pointer);
}

void Rewriter::rewriteInfix(const CallExpr& call, const std::string& operation) {
  edits_.erase(spanOf(*call.getCallee()));
  edits_.replace(spanOf(*call.getArg(0)).last + 1, " " + operation);
  for (const Expr* argument : call.arguments()) {
    if (isa<BinaryOperator, ConditionalOperator, CXXOperatorCallExpr>(
            argument->IgnoreUnlessSpelledInSource())) {
      wrap(*argument, "");
    }
    visit(argument);
  }
}

void Rewriter::rewriteAtomic(const CallExpr& call, std::string name) {
  const Expr& address = *call.getArg(0);
  const QualType type = call.getType();
  const Space space = spaceOf(address);
  const bool isSharedFloat = type->isFloatingType() && space == Space::Threadgroup;
  refuseIf(!type->isBuiltinType() || workbench_.context.getTypeSize(type) != 32 ||
               (space != Space::Device && space != Space::Threadgroup) ||
               (isSharedFloat && name != "atomic_fetch_add_explicit"),
           call.getBeginLoc(), "it has an atomic operation that Metal lacks");
  meetings_[&call].polls =
      isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(facts_.userOf(call)) ||
      (facts_.userOf(call) != nullptr && conditionOf(*facts_.userOf(call)) == &call);
  meetings_[&call].polls &= !cannotWait(call, facts_, workbench_.context);
  if (isSharedFloat) name = "atomic_add_float";
  rename(call, name);
  if (!isSharedFloat) edits_.wrap(spanOf(address), "as_atomic(", ")");
  if (name.ends_with("_explicit"))
    edits_.replace(tokenAt(call.getRParenLoc()), ", memory_order_relaxed)");
  visit(&address);
  for (const Expr* operand : llvm::drop_begin(call.arguments())) convert(*operand, type);
}

void Rewriter::rewriteHalfOperator(const CXXOperatorCallExpr& call) {
  const QualType type = call.getArg(0)->getType();
  const bool isPair = vectorOf(type) && vectorOf(type)->lane == "half";
  refuseIf(!isHalf(type) && !(isPair && !call.isComparisonOp()), call.getExprLoc(),
           "it uses a library's operator " + std::string(getOperatorSpelling(call.getOperator())));
  if (call.isAssignmentOp() && isDouble(call.getArg(1)->getType())) admitNarrowed(*call.getArg(1));
  for (const Expr* operand : call.arguments()) visit(operand);
}

void Rewriter::rewriteConversion(const CXXMemberCallExpr& call) {
  const Expr& object = *call.getImplicitObjectArgument();
  const QualType type = call.getType();
  refuseIf(!isHalf(object.getType()) || !(type->isFloatingType() || type->isBooleanType()) ||
               spanOf(call).last != spanOf(object).last,
           call.getExprLoc(),
           "it converts '" + object.getType().getUnqualifiedType().getAsString() + "' to '" +
               type.getAsString() + "'");
  const auto* cast = dyn_cast_or_null<ImplicitCastExpr>(facts_.parentOf(call));
  if (cast == nullptr || !cast->isPartOfExplicitCast()) wrap(object, spell(type));
  visit(&object);
}

void Rewriter::rewriteLibraryConstruction(const CXXConstructExpr& made) {
  if (made.getNumArgs() == 0) return;
  const Expr& first = *made.getArg(0);
  const bool isVariable =
      isa_and_nonnull<DeclStmt>(facts_.userOf(made)) && !isa<CXXTemporaryObjectExpr>(made);
  const bool isPair = (isVariable || isa<CXXTemporaryObjectExpr>(made)) && made.getNumArgs() == 2 &&
                      !made.isListInitialization();
  if (refuseIf(!isPair && !(isHalf(made.getType()) && first.getType()->isArithmeticType()),
               made.getExprLoc(),
               "it uses a constructor of '" + made.getType().getAsString() + "'")) {
    return;
  }
  if (isPair && isVariable) edits_.wrap(spanOf(made.getParenOrBraceRange()), " = half2");
  const bool isWritten = made.getParenOrBraceRange().isValid() ||
                         isa_and_nonnull<ExplicitCastExpr>(facts_.parentOf(made));
  if (!isPair && (!isWritten || made.isListInitialization())) wrap(first, "half");
  if (isDouble(first.getType())) admitNarrowed(first);
  visitChildren(made);
}

/// The support header has blocks, and tiles of up to a warp.
void Rewriter::rewriteGroupCall(const CallExpr& call, const FunctionDecl& callee) {
  const auto* method = dyn_cast<MemberExpr>(call.getCallee()->IgnoreImpCasts());
  const std::string name = callee.getNameAsString();
  if (name == "sync" && method == nullptr && call.getNumArgs() == 1) {
    const Expr& group = *call.getArg(0)->IgnoreImpCasts();
    const bool isBlock = systemName(group.getType()) == "ThreadBlock";
    meetings_[&call] = meetingsOf(isBlock ? Equivalent::Meets::Block : Equivalent::Meets::Warp);
    refuseIf(!isa<DeclRefExpr, CallExpr>(group.IgnoreImplicit()), call.getBeginLoc(),
             "it computes a group to synchronise");
    edits_.erase({spanOf(call).first, spanOf(group).first - 1});
    edits_.replace(tokenAt(call.getRParenLoc()), ".sync()");
    return visit(&group);
  }
  const std::optional<Equivalent> equivalent = equivalentFor(callee);
  if (refuseIf(!equivalent || (method == nullptr) != (equivalent->kind == Kind::Call),
               call.getBeginLoc(), "it calls cooperative_groups' " + name)) {
    return;
  }
  meetings_[&call] = meetingsOf(equivalent->meets);
  if (method != nullptr) {
    visit(method->getBase()->IgnoreImpCasts());
    edits_.replace(tokenAt(method->getMemberLoc()), name);
    if (name.starts_with("shfl")) {
      edits_.replace(spanOf(*call.getCallee()).last + 1, "(" + lanesAt(call) + ", ");
    }
  } else {
    refuseIf(call.getNumArgs() > 0 && systemName(call.getArg(0)->getType()) != "ThreadBlock",
             call.getBeginLoc(), "it partitions a group that is not a block");
    rename(call, spell(call.getType()));
  }
  for (const Expr* argument : call.arguments()) {
    const QualType type = argument->getType();
    refuseIf(
        method != nullptr && (!type->isArithmeticType() || type->isBooleanType()) && !isHalf(type),
        argument->getExprLoc(), "it exchanges other than numbers within a group");
    visit(argument);
  }
}

}  // namespace smelt::translate::metal
