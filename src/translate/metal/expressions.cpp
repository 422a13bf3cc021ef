// Expressions, but for calls and for arithmetic that Metal does differently.
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;

namespace {

bool needsNoEdit(const Expr& expression) {
  return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, ParenExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, ArraySubscriptExpr, CXXThisExpr, FullExpr,
             MaterializeTemporaryExpr, ImplicitValueInitExpr, CXXDefaultArgExpr, CXXDefaultInitExpr,
             UnaryOperator>(expression);
}

/// Whether braces would forbid the conversion. nvcc lets that pass.
bool narrows(const Expr& element, const ASTContext& context) {
  const auto* cast = dyn_cast<ImplicitCastExpr>(&element);
  if (cast == nullptr ||
      (cast->getCastKind() != CK_IntegralCast && cast->getCastKind() != CK_IntegralToFloating &&
       cast->getCastKind() != CK_IntegralToBoolean)) {
    return false;
  }
  Expr::EvalResult value;
  if (!cast->getSubExpr()->EvaluateAsInt(value, context)) {
    const QualType from = cast->getSubExpr()->getType();
    const QualType to = cast->getType();
    return !to->isIntegerType() || context.getIntWidth(from) >= context.getIntWidth(to) ||
           (from->isSignedIntegerOrEnumerationType() && to->isUnsignedIntegerType());
  }
  const unsigned bits =
      cast->getType()->isFloatingType() ? 24 : context.getIntWidth(cast->getType());
  if (value.Val.getInt().isNegative() && cast->getType()->isUnsignedIntegerType()) return true;
  return value.Val.getInt().extend(65).getSignificantBits() >
         bits + cast->getType()->isUnsignedIntegerType();
}

}  // namespace

void Rewriter::wrap(const Expr& expression, const std::string& function) {
  const auto* outer = dyn_cast<ParenExpr>(expression.IgnoreImplicit());
  const auto* inner = outer != nullptr ? dyn_cast<BinaryOperator>(outer->getSubExpr()) : nullptr;
  const bool isEnclosed =
      outer != nullptr && outer->getLParen().isFileID() && !(inner && inner->isCommaOp());
  edits_.wrap(spanOf(expression), function + (isEnclosed ? "" : "("), isEnclosed ? "" : ")");
}

void Rewriter::rewriteExpression(const Expr& expression) {
  if (builtinIn(expression) != nullptr || isa<SubstNonTypeTemplateParmExpr>(expression) ||
      fold(expression))
    return;
  const QualType type = expression.getType();
  const SourceLocation location = expression.getExprLoc();
  refuseIf(isa<StringLiteral, PredefinedExpr>(expression), location, "it uses a string");
  if (!doublesAsFloat_.contains(&expression)) check(type, location);
  if (workbench_.refusal) return;
  if (expression.isGLValue() && !expression.isInstantiationDependent() &&
      isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator, CallExpr, ExplicitCastExpr>(
          expression)) {
    noteAccess(expression);
  }
  if (const auto* each = dyn_cast<DeclRefExpr>(&expression)) return rewriteReference(*each);
  if (const auto* each = dyn_cast<MemberExpr>(&expression)) return rewriteMemberAccess(*each);
  if (const auto* each = dyn_cast<CastExpr>(&expression)) return rewriteCast(*each);
  if (const auto* each = dyn_cast<BinaryOperator>(&expression)) return rewriteOperation(*each);
  if (const auto* each = dyn_cast<ConditionalOperator>(&expression)) return rewriteChoice(*each);
  if (const auto* each = dyn_cast<InitListExpr>(&expression)) return rewriteList(*each);
  if (const auto* each = dyn_cast<CallExpr>(&expression)) return rewriteCall(*each);
  if (const auto* each = dyn_cast<CXXConstructExpr>(&expression)) return rewriteConstruction(*each);
  if (const auto* each = dyn_cast<LambdaExpr>(&expression)) return rewriteLambda(*each);
  if (const auto* each = dyn_cast<UnaryExprOrTypeTraitExpr>(&expression))
    return rewriteSizeof(*each);
  if (const auto* each = dyn_cast<CXXScalarValueInitExpr>(&expression)) {
    if (each->getTypeSourceInfo() != nullptr) rewriteType(each->getTypeSourceInfo()->getTypeLoc());
    return;
  }
  if (const auto* each = dyn_cast<UnaryOperator>(&expression);
      each && each->getOpcode() == UO_AddrOf) {
    targetOf(*each->getSubExpr(),
             workbench_.context.getLValueReferenceType(each->getSubExpr()->getType()));
  }
  refuseIf(!needsNoEdit(expression), location,
           std::string("it has an expression that is not translated (") +
               expression.getStmtClassName() + ")");
  visitChildren(expression);
}

void Rewriter::rewriteReference(const DeclRefExpr& reference) {
  const ValueDecl& named = *reference.getDecl();
  const SourceLocation location = reference.getLocation();
  if (isFromSystem(named)) {
    refuseIf(named.getNameAsString() != "warpSize", location,
             "it uses '" + named.getNameAsString() + "' in a way that is not translated");
    return;
  }
  refuseIf(isa<UsingShadowDecl>(reference.getFoundDecl()), location,
           "it relies on a using-declaration");
  rewriteQualifier(reference.getQualifierLoc());
  for (const TemplateArgumentLoc& argument : reference.template_arguments())
    rewriteArgument(argument);
  if (isa<EnumConstantDecl>(named)) require(*cast<Decl>(named.getDeclContext()));
  if (const auto* variable = dyn_cast<VarDecl>(&named)) rewriteVariable(reference, *variable);
}

void Rewriter::rewriteVariable(const DeclRefExpr& reference, const VarDecl& variable) {
  const SourceLocation location = reference.getLocation();
  const Span span = spanOf(reference);
  if (inArguments_.contains(&variable)) return edits_.wrap(span, argumentsName_ + ".");
  refuseIf(!capturesAll_ && (variable.hasAttr<CUDASharedAttr>() || variable.isStaticLocal()),
           location,
           "a lambda uses a shared or static variable, and does not capture by reference");
  const bool isPassed = isDeviceVariable(variable);
  const auto* decay = dyn_cast_or_null<CastExpr>(facts_.userOf(reference));
  refuseIf((isPassed || isDynamicShared(variable)) && variable.getType()->isArrayType() &&
               (decay == nullptr || decay->getCastKind() != CK_ArrayToPointerDecay),
           location, "it uses the array '" + variable.getNameAsString() + "' as a whole");
  if (!variable.isFileVarDecl()) return;
  if (isDynamicShared(variable)) {
    check(variable.getType(), location, /*isInMemory=*/true);
    dynamicShared_.insert({variable.getCanonicalDecl(), std::nullopt});
  } else if (isPassed || variable.hasAttr<CUDASharedAttr>()) {
    pass(*variable.getCanonicalDecl(), location);
  } else {
    const VarDecl* defined = nullptr;
    variable.getAnyInitializer(defined);
    refuseIf(!variable.getType().isConstant(workbench_.context), location,
             "it uses a variable of the host");
    return require(defined != nullptr ? *defined : variable);
  }
  edits_.replace(span, text_.legalName(variable.getName()));
}

void Rewriter::rewriteMemberAccess(const MemberExpr& member) {
  const ValueDecl& named = *member.getMemberDecl();
  const Expr& base = *member.getBase();
  const QualType object = member.isArrow() ? base.getType()->getPointeeType() : base.getType();
  const bool escapes = facts_.useOf(member) == Use::Escape && member.isGLValue();
  // Metal may write a lane by rewriting its whole vector, which races with other threads.
  if (vectorOf(object) && isa<FieldDecl>(named) &&
      (escapes || (facts_.useOf(member) == Use::Write && placeOf(member) != Space::Thread))) {
    makeStruct(object, member.getExprLoc());
  }
  if (escapes && object->isUnionType() && isa<FieldDecl>(named)) {
    for (const FieldDecl* field : object->getAsRecordDecl()->fields())
      noteView(placeOf(member), field->getType());
  }
  if (isa<VarDecl>(named)) require(named);
  if (isa<EnumConstantDecl>(named)) require(*cast<Decl>(named.getDeclContext()));
  rewriteQualifier(member.getQualifierLoc());
  for (const TemplateArgumentLoc& argument : member.template_arguments()) rewriteArgument(argument);
  visit(&base);
}

void Rewriter::rewriteCast(const CastExpr& cast) {
  const Expr& operand = *cast.getSubExpr();
  if (const auto* written = dyn_cast<ExplicitCastExpr>(&cast)) {
    const QualType type = written->getTypeAsWritten();
    Space space = type->isPointerType() ? spaceOf(cast) : targetOf(cast, type);
    if (space == Space::None) space = Space::Device;
    if (takeBits(*written)) return;
    qualify(written->getTypeInfoAsWritten()->getTypeLoc(), space);
  }
  switch (cast.getCastKind()) {
    case CK_FloatingToIntegral:
      saturate(cast);
      [[fallthrough]];
    case CK_FloatingToBoolean:
      if (isDouble(operand.getType())) admitExact(operand);
      break;
    case CK_FloatingCast:
      if (isDouble(operand.getType())) admitNarrowed(operand);
      break;
    case CK_BitCast:
    case CK_LValueBitCast:
    case CK_IntegralToPointer:
    case CK_PointerToIntegral:
      rewritePointerCast(cast);
      break;
    case CK_NullToPointer:
      if (isa<GNUNullExpr>(operand)) edits_.replace(spanOf(operand), "nullptr");
      break;
    case CK_NoOp:
    case CK_LValueToRValue:
    case CK_ArrayToPointerDecay:
    case CK_PointerToBoolean:
    case CK_IntegralCast:
    case CK_IntegralToBoolean:
    case CK_IntegralToFloating:
    case CK_ToVoid:
    case CK_ConstructorConversion:
    case CK_UserDefinedConversion:
      break;
    default:
      refuse(cast.getExprLoc(),
             std::string("it has a cast that Metal lacks (") + cast.getCastKindName() + ")");
  }
  visit(&operand);
}

/// Prints `*(int*)&x` and `reinterpret_cast<int&>(x)` as `as_type<int>(x)`, where they are read.
bool Rewriter::takeBits(const ExplicitCastExpr& cast) {
  const Expr* whole = &cast;
  const Expr* source = cast.getSubExprAsWritten()->IgnoreParens();
  if (cast.getType()->isPointerType()) {
    const auto* target = dyn_cast_or_null<UnaryOperator>(facts_.userOf(cast));
    const auto* address = dyn_cast<UnaryOperator>(source);
    if (!target || !address || target->getOpcode() != UO_Deref || address->getOpcode() != UO_AddrOf)
      return false;
    whole = target;
    source = address->getSubExpr();
  } else if (cast.getCastKind() != CK_LValueBitCast) {
    return false;
  }
  const auto isNumber = [&](QualType type) {
    const std::optional<Vector> vector = vectorOf(type);
    return vector ? vector->isNative && vector->count != 3
                  : isHalf(type) || (type->isBuiltinType() && type->isArithmeticType() &&
                                     !type->isBooleanType() && !isDouble(type));
  };
  const ASTContext& context = workbench_.context;
  if (facts_.useOf(*whole) != Use::Read || !isNumber(whole->getType()) ||
      !isNumber(source->getType()) ||
      context.getTypeSize(whole->getType()) != context.getTypeSize(source->getType())) {
    return false;
  }
  const Span outer = spanOf(*whole);
  const Span inner = spanOf(*source);
  edits_.erase({outer.first, inner.first - 1});
  if (outer.last > inner.last) edits_.cutOff({inner.last + 1, outer.last});
  edits_.wrap(inner, "as_type<" + spell(whole->getType().getUnqualifiedType()) + ">(", ")");
  visit(source);
  return true;
}

void Rewriter::rewritePointerCast(const CastExpr& cast) {
  const Expr& operand = *cast.getSubExpr();
  const bool isLvalue = cast.getCastKind() == CK_LValueBitCast;
  const Space space =
      isLvalue ? placeOf(cast) : spaceOf(cast.getType()->isPointerType() ? cast : operand);
  refuseIf(!isLvalue && cast.getCastKind() != CK_BitCast && space != Space::Device,
           cast.getExprLoc(),
           "it converts a pointer to " + nameOf(space) + " memory into a number");
  effects_.followsPointers |= cast.getCastKind() == CK_IntegralToPointer;
  // The compiler assumes nothing of an atomic operation's type.
  const auto* call = dyn_cast_or_null<CallExpr>(facts_.userOf(cast));
  const FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
  const auto equivalent = callee && isFromSystem(*callee) ? equivalentFor(*callee) : std::nullopt;
  if (equivalent && equivalent->kind == Equivalent::Kind::Atomic) return;
  for (const QualType side : {cast.getType(), operand.getType()}) {
    if (!isLvalue && !side->isPointerType()) continue;
    const QualType target = isLvalue ? side : side->getPointeeType();
    effects_.followsPointers |= holdsPointer(target);
    noteView(space, target);
  }
}

void Rewriter::rewriteOperation(const BinaryOperator& operation) {
  const Expr& left = *operation.getLHS();
  const Expr& right = *operation.getRHS();
  if (operation.isInstantiationDependent()) return visitChildren(operation);
  refuseIf(operation.isPtrMemOp() || operation.getOpcode() == BO_Cmp, operation.getExprLoc(),
           "it has an operator that Metal lacks");
  if (operation.isAssignmentOp()) {
    refuseIf(placeOf(left) == Space::Mixed, left.getExprLoc(),
             "an assignment may go to more than one kind of memory");
    if (operation.getOpcode() == BO_Assign) expectStored(left, right);
  } else if (left.getType()->isPointerType() && !operation.isCommaOp() &&
             spaceOf(left) != Space::None) {
    expect(spaceOf(left), right, right.getType());
  }
  if (operation.isComparisonOp() && isDouble(left.getType())) admitComparison(operation);
  if (operation.isCompoundAssignmentOp() && isDouble(right.getType()) &&
      !workbench_.doubleIsFloat) {
    refuseIf(!left.getType()->isFloatingType() || !admitExact(right), right.getExprLoc(),
             "it uses double");
  }
  guard(operation);
  visitChildren(operation);
}

void Rewriter::rewriteChoice(const ConditionalOperator& choice) {
  if (choice.isInstantiationDependent()) return visitChildren(choice);
  targetOf(choice, choice.getType());
  const bool isMixed = choice.isGLValue() && placeOf(choice) == Space::Mixed;
  refuseIf(isMixed && (facts_.useOf(choice) != Use::Read || choice.getType()->isArrayType()),
           choice.getExprLoc(),
           "a pointer or a reference may lead to more than one kind of memory");
  // A struct's address space is part of its type, until it is copied.
  const QualType type = choice.getType().getUnqualifiedType();
  const std::optional<Vector> vector = vectorOf(type);
  const bool isBuiltIn = isHalf(type) || (vector && vector->isNative && vector->count != 3);
  if (type->isRecordType() && !isBuiltIn && (isMixed || choice.isPRValue())) {
    for (const Expr* arm : {choice.getTrueExpr(), choice.getFalseExpr()}) {
      if (arm->IgnoreUnlessSpelledInSource()->isGLValue()) wrap(*arm, spell(type));
    }
  }
  visitChildren(choice);
}

void Rewriter::keepFromNarrowing(const Expr& element) {
  if (narrows(element, workbench_.context))
    wrap(element, spell(element.getType().getUnqualifiedType()));
}

void Rewriter::rewriteList(const InitListExpr& list) {
  const InitListExpr* written =
      list.getSyntacticForm() != nullptr ? list.getSyntacticForm() : &list;
  refuseIf(llvm::any_of(written->inits(), llvm::IsaPred<DesignatedInitExpr>), list.getBeginLoc(),
           "designated initialisers are newer than Metal's C++");
  const std::optional<Vector> vector = vectorOf(list.getType());
  const auto given =
      llvm::count_if(list.inits(), std::not_fn(llvm::IsaPred<ImplicitValueInitExpr>));
  if (vector && given != 0 && (given != vector->count || !list.isExplicit())) {
    makeStruct(list.getType(), list.getBeginLoc());
  }
  for (const Expr* element : list.inits()) {
    keepFromNarrowing(*element);
    if (!list.getType()->isScalarType()) expect(Space::Device, *element, element->getType());
    visit(element);
  }
  visit(list.getArrayFiller());
}

void Rewriter::rewriteSizeof(const UnaryExprOrTypeTraitExpr& size) {
  const QualType type = size.getTypeOfArgument();
  const bool isPlain = size.getKind() == UETT_SizeOf || size.getKind() == UETT_AlignOf;
  if (size.isArgumentType() && isPlain && !type->isPointerType() && !isDouble(type)) {
    check(type, size.getBeginLoc(), /*isInMemory=*/true);
    return rewriteType(size.getArgumentTypeInfo()->getTypeLoc());
  }
  const VarDecl* variable = size.isArgumentType() ? nullptr : variableIn(*size.getArgumentExpr());
  if (variable != nullptr && isPlain && variable->hasLocalStorage() && !holdsPointer(type)) {
    check(type, size.getBeginLoc(), /*isInMemory=*/true);
    return visit(size.getArgumentExpr());
  }
  Expr::EvalResult value;
  if (refuseIf(size.isValueDependent() || !size.EvaluateAsInt(value, workbench_.context),
               size.getBeginLoc(), "it asks for a size that is not a constant")) {
    return;
  }
  printValue(size, value.Val);
}

}  // namespace smelt::translate::metal
