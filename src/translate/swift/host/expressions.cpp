// Values: literals, names and lists, and the way to every other kind of expression.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Swift's type checker takes exponential time, so longer expressions are cut up by `as`.
constexpr int heaviestExpression = 7;

}  // namespace

Code Writer::value(const Expr* expression) {
  if (expression->getExprLoc().isValid() && !sources_.isInSystemHeader(expression->getExprLoc())) {
    location_ = expression->getExprLoc();
  }
  if (std::optional<Code> parameter = macroParameter(*expression)) return *parameter;
  if (std::optional<Code> named = macroConstant(*expression)) return *named;
  const Expr& inner = *bare(expression);
  if (&inner != expression && inner.getSourceRange() != expression->getSourceRange()) {
    if (std::optional<Code> named = macroConstant(inner)) return *named;
  }
  const QualType type = inner.getType();
  const bool adopted = &inner == adopted_;
  Code code = plainValue(inner);
  if (inner.isPRValue() && !adopted && hasUserDestructor(type)) {
    refuse("has a temporary " + nameOf(type) +
           ", whose destructor Swift would run at another time");
  }
  if (inner.isPRValue() && isObject(type) && keepsTemporaries_) {
    return {temporaries() + ".keep(" + code.text + ")"};
  }
  const bool heavy = code.weight > heaviestExpression && inner.isPRValue() && !type->isVoidType();
  return heavy ? annotated(code, module_.spell(type)) : code;
}

Code Writer::typedValue(const Expr* expression) {
  const Code code = value(expression);
  return code.untyped ? typed(code, module_.spell(expression->getType())) : code;
}

Code Writer::plainValue(const Expr& expression) {
  if (const auto* node = dyn_cast<CastExpr>(&expression)) return conversion(*node);
  if (const auto* node = dyn_cast<DeclRefExpr>(&expression)) return name(*node);
  if (const auto* node = dyn_cast<MemberExpr>(&expression)) return member(*node);
  if (const auto* node = dyn_cast<ArraySubscriptExpr>(&expression)) return element(*node);
  if (const auto* node = dyn_cast<UnaryOperator>(&expression)) return unary(*node);
  if (const auto* node = dyn_cast<BinaryOperator>(&expression)) return binary(*node);
  if (const auto* node = dyn_cast<ConditionalOperator>(&expression)) return conditional(*node);
  if (const auto* node = dyn_cast<InitListExpr>(&expression)) return list(*node);
  if (const auto* node = dyn_cast<CXXNewExpr>(&expression)) return creation(*node);
  if (const auto* node = dyn_cast<CUDAKernelCallExpr>(&expression)) return launch(*node);
  if (const std::optional<Call> node = asCall(expression)) return call(*node);
  if (const auto* node = dyn_cast<PredefinedExpr>(&expression))
    return value(node->getFunctionName());
  if (const auto* node = dyn_cast<StringLiteral>(&expression); node && node->isOrdinary()) {
    return stringLiteral(node->getString());
  }
  if (const auto* node = dyn_cast<UnaryExprOrTypeTraitExpr>(&expression)) {
    return node->getKind() == UETT_SizeOf ? size(*node, false) : constant(expression);
  }
  if (const auto* node = dyn_cast<CXXStdInitializerListExpr>(&expression)) {
    const Expr* elements = bare(node->getSubExpr());
    return {elementList(elements->getType(), elements)};
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(expression)) {
    return module_.zero(expression.getType());
  }
  if (isa<CXXThisExpr>(expression)) {
    if (!isObject(pointee(expression.getType()))) refuse("uses the address of its own struct");
    return {"self"};
  }
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(expression)) return literal("nil");
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, OffsetOfExpr,
          SubstNonTypeTemplateParmExpr, SizeOfPackExpr, TypeTraitExpr>(expression)) {
    return constant(expression);
  }
  if (isa<CallExpr>(expression)) refuse("calls through a pointer to a function");
  if (isa<LambdaExpr>(expression)) refuse("keeps a lambda as a value");
  refuse(std::string("has an expression of the kind ") + expression.getStmtClassName());
}

Code Writer::constant(const Expr& expression) {
  const std::string type = module_.spell(expression.getType());
  Expr::EvalResult result;
  if (!expression.EvaluateAsRValue(result, context_) || result.HasSideEffects) return {};
  if (result.Val.isFloat()) {
    return floatLiteral(result.Val.getFloat().convertToDouble(), type == "Float");
  }
  if (!result.Val.isInt()) refuse("has a constant of type " + nameOf(expression.getType()));
  const llvm::APSInt& number = result.Val.getInt();
  if (type == "Bool") return {number.isZero() ? "false" : "true"};
  std::string digits = toString(number, 10);
  if (isNamedEnum(expression.getType())) return {type + "(rawValue: " + digits + ")"};

  const Expr* written = expression.IgnoreParenImpCasts();
  if (isa<CharacterLiteral>(written) && type == "CChar" && number >= 0) {
    return {"asciiCode(" + stringLiteral(std::string(1, number.getExtValue())).text + ")"};
  }
  if (isa<IntegerLiteral>(written) && !number.isNegative() && written->getBeginLoc().isValid()) {
    const char* text = sources_.getCharacterData(sources_.getSpellingLoc(written->getBeginLoc()));
    if (text[0] == '0' && llvm::toLower(text[1]) == 'x') {
      digits = "0x" + llvm::utohexstr(number.getZExtValue(), true);
    }
  }
  return literal(digits);
}

Code Writer::name(const DeclRefExpr& reference) {
  const ValueDecl& declaration = *reference.getDecl();
  if (const auto* named = dyn_cast<VarDecl>(&declaration)) {
    if (isUsers(*named)) return variable(module_.catalog.definitionOf(*named));
    static const std::map<std::string, std::string> known = {
        {"stdout", "stdout"},       {"__stdoutp", "stdout"},   {"stderr", "stderr"},
        {"__stderrp", "stderr"},    {"stdin", "stdin"},        {"__stdinp", "stdin"},
        {"cout", "standardOutput"}, {"cerr", "standardError"}, {"clog", "standardError"}};
    if (const auto found = known.find(named->getNameAsString()); found != known.end()) {
      return {unhidden(found->second, "MetalCompute")};
    }
    const bool number = named->getType()->isArithmeticType() && named->getType().isConstQualified();
    const Code code = number ? constant(reference) : Code{};
    if (code.text.empty()) refuse("uses " + nameOf(*named));
    return code;
  }
  if (!isa<EnumConstantDecl>(declaration)) refuse("uses the address of " + nameOf(declaration));
  const std::string own = declaration.getNameAsString();
  const auto& enumeration = *cast<EnumDecl>(declaration.getDeclContext());
  if (!isNamedEnum(reference.getType())) {
    return isUsers(declaration) ? Code{unhidden(module_.require(declaration))}
                                : constant(reference);
  }
  const std::string type = module_.spell(reference.getType());
  if (isUsers(enumeration)) return {unhidden(type) + "." + identifier(own)};
  if (own == "cudaSuccess") return literal(".success");
  if (own == "cudaMemcpyDefault") return literal(".inferred");
  if (type != "cudaMemcpyKind") return {own};
  return literal("." + StringRef(own).substr(10, 1).lower() + own.substr(11));
}

Code Writer::size(const UnaryExprOrTypeTraitExpr& size, bool isInt) {
  const QualType type = size.getTypeOfArgument().getNonReferenceType();
  if (type->isVariableArrayType()) refuse("takes the size of an array of variable length");
  module_.requireExact(type);
  const std::string element = module_.spellNested(innermost(type));
  const Code one = {isInt ? "MemoryLayout<" + element + ">.stride"
                          : "sizeOf(" + element + ".self)"};
  return type->isArrayType() ? infix(literal(std::to_string(elementCount(type))), "*", one) : one;
}

Code Writer::list(const InitListExpr& list) {
  const QualType type = list.getType();
  const RecordDecl* record = type->getAsRecordDecl();
  if (!record) return list.getNumInits() == 0 ? module_.zero(type) : value(list.getInit(0));
  const std::string spelled = module_.spell(type);
  const auto isZero = [&](const Stmt& node) {
    const auto* integer = dyn_cast<IntegerLiteral>(&node);
    return isa<InitListExpr, ImplicitValueInitExpr>(node) || (integer && integer->getValue() == 0);
  };
  if (!isObject(type) && !anyNode(&list, std::not_fn(isZero))) return module_.zero(type);
  if (libraryClass(type) == "array") {
    return {.text = elementList(arrayIn(type), list.getInit(0)), .untyped = true, .weight = 1};
  }
  if (!isFromToolkit(*record) && module_.whyOpaque(*record)) {
    refuse("fills in " + nameOf(type) + ", which " + module_.whyOpaque(*record)->what);
  }
  if (isUsers(*record)) module_.mark(Mark::Listed, *record);
  std::vector<std::string> fields;
  for (const FieldDecl* field : record->fields()) {
    const QualType own = field->getType();
    if (!isUsers(*record) &&
        (record->isUnion() || !own->isArithmeticType() || isa<TypedefType>(own))) {
      refuse("fills in " + nameOf(type));
    }
    const Expr* initial = list.getInit(field->getFieldIndex());
    if (isa<CXXDefaultInitExpr>(initial) && anyNode(initial, llvm::IsaPred<CXXThisExpr>)) {
      refuse("fills in " + nameOf(*field) + ", whose default depends on another field");
    }
    fields.push_back(module_.fieldName(*field) + ": " +
                     (own->isArrayType() ? elementList(own, initial) : value(initial).text));
  }
  return {unhidden(spelled) + "(" + join(fields) + ")"};
}

}  // namespace smelt::translate::swift
