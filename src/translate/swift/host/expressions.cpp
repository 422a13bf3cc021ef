// Operators and conversions. Swift has no implicit conversions and traps on overflow, so each of
// C++'s is written out, and arithmetic wraps unless its operands' bounds show that it need not.
#include <clang/Lex/Lexer.h>

#include <algorithm>
#include <cmath>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// Swift's type checker takes exponential time, so longer expressions are cut up by `as`.
constexpr int heaviestExpression = 7;



/// The results that an operation would have if it never wrapped.
std::optional<Interval> combine(BinaryOperatorKind kind, Interval a, Interval b) {
  const bool natural = a.low >= 0 && b.low >= 0;
  if (kind == BO_Add) return Interval{a.low + b.low, a.high + b.high};
  if (kind == BO_Sub) return Interval{a.low - b.high, a.high - b.low};
  if (kind == BO_Mul) {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return Interval{low, high};
  }
  if (kind == BO_Rem && b.low > 0) return Interval{a.low < 0 ? 1 - b.high : 0, b.high - 1};
  if (kind == BO_Div && b.low > 0) {
    return Interval{std::min(0.0, a.low / b.low), std::max(0.0, a.high / b.low)};
  }
  if (kind == BO_Shr && natural) return Interval{0, a.high / std::exp2(b.low)};
  if (kind == BO_And && b.low >= 0) return Interval{0, b.high};
  return std::nullopt;
}

std::optional<llvm::APSInt> integerIn(const Expr& expression, const ASTContext& context) {
  Expr::EvalResult result;
  if (!expression.getType()->isIntegralOrEnumerationType() ||
      !expression.EvaluateAsInt(result, context)) {
    return std::nullopt;
  }
  return result.Val.getInt();
}

bool isNamedEnum(QualType type) { return numberOf(type)->isEnumeralType(); }

bool isBytes(QualType type) { return innermost(type)->isCharType(); }

/// The operand of an implicit conversion between integers, or else the expression.
const Expr* unpromoted(const Expr* expression) {
  const auto* conversion = dyn_cast<ImplicitCastExpr>(bare(expression));
  const bool promotes = conversion && conversion->getCastKind() == CK_IntegralCast;
  return promotes ? conversion->getSubExpr() : expression;
}


}  // namespace

Interval Writer::limitsOf(QualType type) const {
  const int bits = static_cast<int>(context_.getIntWidth(type));
  if (type->isSignedIntegerOrEnumerationType()) {
    return {-std::ldexp(1.0, bits - 1), std::ldexp(1.0, bits - 1) - 1};
  }
  return {0, std::ldexp(1.0, bits) - 1};
}

/// A double cannot tell the last values of a 64-bit type from the first beyond it.
bool Writer::fits(Interval values, QualType type) const {
  const Interval limits = limitsOf(type);
  const double sure = std::ldexp(1.0, 62);
  return values.low >= std::max(limits.low, -sure) && values.high <= std::min(limits.high, sure);
}

Interval Writer::boundsOf(const Expr* expression) {
  expression = bare(expression);
  const QualType type = expression->getType();
  std::optional<Interval> bounds;
  if (const std::optional<llvm::APSInt> known = integerIn(*expression, context_)) {
    const double number = known->roundToDouble(known->isSigned());
    return {number, number};
  }
  if (const auto* conversion = dyn_cast<CastExpr>(expression)) {
    const Expr* operand = conversion->getSubExpr();
    if (operand->getType()->isIntegralOrEnumerationType()) bounds = boundsOf(operand);
  } else if (const auto* operation = dyn_cast<BinaryOperator>(expression)) {
    if (operation->getLHS()->getType()->isIntegerType()) {
      bounds = combine(operation->getOpcode(), boundsOf(operation->getLHS()),
                       boundsOf(operation->getRHS()));
    }
  } else if (const auto counter = counters_.find(variableIn(expression));
             counter != counters_.end()) {
    bounds = counter->second;
  } else if (const std::optional<Call> call = asCall(*expression)) {
    const bool counts = call->object && !isUsers(*call->callee) && call->name() == "size";
    if (counts) bounds = {0, std::ldexp(1.0, 48)};
  }
  return bounds && fits(*bounds, type) ? *bounds : limitsOf(type);
}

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
    refuse("has a temporary " + nameOf(type) + ", whose destructor Swift would run at another time");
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
  if (const auto* node = dyn_cast<PredefinedExpr>(&expression)) return value(node->getFunctionName());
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
        {"stdout", "stdout"},       {"__stdoutp", "stdout"},    {"stderr", "stderr"},
        {"__stderrp", "stderr"},    {"stdin", "stdin"},         {"__stdinp", "stdin"},
        {"cout", "standardOutput"}, {"cerr", "standardError"},  {"clog", "standardError"}};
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
    return isUsers(declaration) ? Code{unhidden(module_.require(declaration))} : constant(reference);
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
  const Code one = {isInt ? "MemoryLayout<" + element + ">.stride" : "sizeOf(" + element + ".self)"};
  return type->isArrayType() ? infix(literal(std::to_string(elementCount(type))), "*", one) : one;
}

bool Writer::isHeldAsInt(const VarDecl& variable) {
  const bool plain = variable.isLocalVarDecl() && variable.hasLocalStorage() && variable.getInit() &&
                     variable.getType()->isSpecificBuiltinType(BuiltinType::ULong) &&
                     !variable.isCXXForRangeDecl() && !counters_.contains(&variable);
  return plain && !module_.has(Mark::Unsigned, variable);
}

/// The same bits as a size_t, where Swift has them as an Int to begin with.
std::optional<Code> Writer::nativeInt(const Expr& expression) {
  const Expr* inner = bare(&expression);
  if (expansion_ || macroConstant(expression)) return std::nullopt;
  if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(inner); size && size->getKind() == UETT_SizeOf) {
    return this->size(*size, true);
  }
  if (const VarDecl* named = variableIn(inner); named && names_.contains(named) && isHeldAsInt(*named)) {
    return Code{names_.at(named)};
  }
  const auto* operation = dyn_cast<BinaryOperator>(inner);
  if (!operation || !inner->getType()->isSpecificBuiltinType(BuiltinType::ULong) ||
      (operation->getOpcode() != BO_Mul && operation->getOpcode() != BO_Add)) {
    return std::nullopt;
  }
  const auto bounds = [&](const Expr* side) { return boundsOf(unpromoted(side)); };
  const Interval result = *combine(operation->getOpcode(), bounds(operation->getLHS()), bounds(operation->getRHS()));
  const std::string wrap = fits(result, context_.LongTy) ? "" : "&";
  const Code left = asInt(operation->getLHS());
  return infix(left, wrap + operation->getOpcodeStr().str(), asInt(operation->getRHS()));
}

Code Writer::asInt(const Expr* expression) {
  // Narrowing first and widening after would not be the same as widening alone.
  const bool narrow = context_.getIntWidth(expression->getType()) < 64;
  const Expr* operand = narrow ? expression : unpromoted(expression);
  if (std::optional<Code> native = narrow ? std::nullopt : nativeInt(*operand)) return *native;
  const Saved unwrapped(unwrapped_, bare(operand));
  const Code code = value(operand);
  if (code.text.starts_with("UInt(") && code.text.ends_with(".count)") && code.weight == 0) {
    return {code.text.substr(5, code.text.size() - 6)};
  }
  return converted(code, operand->getType(), context_.LongTy, boundsOf(operand));
}

/// Subscripts take any integer.
Code Writer::index(const Expr* expression, bool widens) {
  const Expr* operand = widens ? unpromoted(expression) : expression;
  const QualType type = numberOf(operand->getType());
  if (!type->isBuiltinType() || type->isBooleanType()) return asInt(expression);
  const Saved unwrapped(unwrapped_, bare(operand));
  const Code code = value(operand);
  return code.weight == 0 ? code : typed(code, module_.spell(type));
}

Code Writer::converted(Code code, QualType from, QualType to, std::optional<Interval> known) {
  from = numberOf(from);
  to = numberOf(to);
  const std::string source = module_.spell(from);
  const std::string result = module_.spell(to);
  if (source == result) return code;
  if (const EnumDecl* enumeration = from->getAsEnumDecl()) {
    return converted({typed(code, source).receiver() + ".rawValue"}, enumeration->getIntegerType(), to);
  }
  if (const EnumDecl* enumeration = to->getAsEnumDecl()) {
    return {result + "(rawValue: " + converted(code, from, enumeration->getIntegerType()).text + ")"};
  }
  if (to->isBooleanType()) return infix(typed(code, source), "!=", literal("0"));
  if (from->isBooleanType() && to->isFloatingType()) return ternary(code, literal("1"), literal("0"));

  const bool exact = from->isIntegerType() && known && to->isIntegerType() &&
                     fits(*known, to);
  const bool number = code.untyped && code.weight == 0 && llvm::isDigit(code.text.back());
  if (number && exact) return code;
  code = typed(code, source);
  if (to->isFloatingType()) return applied(result, code);
  if (from->isFloatingType()) return applied(result, {"towardZero: " + code.text});
  const Interval all = limitsOf(from);
  const Interval room = limitsOf(to);
  const bool widens = all.low >= room.low && all.high <= room.high;
  const bool twins = isAmong(source, "Int UInt") && isAmong(result, "Int UInt");
  if (!exact && !widens) code.text.insert(0, twins ? "bitPattern: " : "truncatingIfNeeded: ");
  return applied(result, code);
}

Code Writer::conversion(const CastExpr& conversion) {
  const Expr* operand = conversion.getSubExpr();
  const QualType from = operand->getType();
  const QualType to = conversion.getType();
  switch (conversion.getCastKind()) {
    case CK_LValueToRValue:
      if (from.isVolatileQualified()) refuse("reads volatile memory");
      return value(operand);
    case CK_ArrayToPointerDecay:
      return address(operand);
    case CK_NullToPointer:
      return module_.zero(to);
    case CK_BitCast:
      return pointerCast(conversion);
    case CK_IntegralToBoolean:
    case CK_FloatingToBoolean:
    case CK_PointerToBoolean:
      return truth(operand, true);
    case CK_PointerToIntegral:
      module_.requireExact(from);
      if (!handleName(from).empty()) break;
      return converted({"UInt(bitPattern: rawPointer(" + typedValue(operand).text + "))"},
                       context_.UnsignedLongTy, to);
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      if (libraryClass(from).empty()) refuse("uses a base class");
      return value(operand);
    case CK_IntegralCast:
    case CK_IntegralToFloating:
    case CK_FloatingCast:
    case CK_FloatingToIntegral: {
      const Code code = value(operand);
      // Converting a literal gives another literal.
      if (code.untyped && code.weight == 0 && to->isBuiltinType() && from->isBuiltinType()) {
        const Code folded = constant(conversion);
        if (!folded.text.empty()) return folded;
      }
      if (!from->isIntegralOrEnumerationType()) return converted(code, from, to);
      return converted(code, from, to, boundsOf(operand));
    }
    default:
      break;
  }
  refuse("converts " + nameOf(from) + " to " + nameOf(to));
}

Code Writer::pointerCast(const CastExpr& conversion) {
  const Expr* operand = uncast(&conversion);
  const QualType from = operand->getType();
  const QualType to = conversion.getType();
  const std::string result = module_.spell(to);
  if (module_.spell(from) == result) return value(operand);
  if (!result.starts_with("Unsafe") || !module_.spell(from).starts_with("Unsafe")) {
    refuse("converts " + nameOf(from) + " to " + nameOf(to));
  }
  module_.requireExact(from);
  module_.requireExact(to);
  const std::string pointer = typedValue(operand).text;
  if (pointee(to)->isVoidType()) return {"rawPointer(" + pointer + ")"};
  const bool fresh = isa<CallExpr>(operand) && pointee(from)->isVoidType();
  if (isBytes(pointee(to)) && !fresh) module_.mark(Mark::Punned);
  return {"reinterpret(" + pointer + ", as: " + module_.spellNested(innermost(pointee(to))) + ".self)"};
}

Code Writer::truth(const Expr* expression, bool wanted) {
  const auto* conversion = dyn_cast<ImplicitCastExpr>(bare(expression));
  const QualType type = expression->getType();
  if (!type->isBooleanType()) {
    return infix(typedValue(expression), wanted ? "!=" : "==", module_.zero(type));
  }
  if (wanted) return value(expression);
  const bool tests = conversion && !conversion->getSubExpr()->getType()->isBooleanType() &&
                     conversion->getSubExpr()->getType()->isScalarType() && !expansion_;
  return tests ? truth(conversion->getSubExpr(), false) : prefix("!", value(expression));
}

Code Writer::unary(const UnaryOperator& operation) {
  const Expr* operand = operation.getSubExpr();
  const QualType type = operation.getType();
  switch (operation.getOpcode()) {
    case UO_Deref:
      return dereference(typedValue(operand), type);
    case UO_AddrOf:
      return address(operand);
    case UO_LNot:
      return truth(operand, false);
    case UO_Plus:
    case UO_Extension:
      return value(operand);
    case UO_Not:
      return prefix("~", value(operand));
    case UO_Minus: {
      const Code code = value(operand);
      if (code.untyped && code.weight == 0) return constant(operation);
      if (type->isFloatingType()) return prefix("-", code);
      const Interval bounds = boundsOf(operand);
      const bool safe = type->isSignedIntegerType() && fits({-bounds.high, -bounds.low}, type);
      return safe ? prefix("-", code) : infix(literal("0"), "&-", code);
    }
    default:
      break;
  }
  if (!operation.isIncrementDecrementOp()) refuse("uses a complex number");
  const std::string spelled = module_.spell(type);
  const bool pointer = type->isPointerType();
  if (pointer ? !spelled.starts_with("UnsafeMutablePointer") : !type->isIntegerType()) {
    refuse("uses the value of ++ or -- on " + nameOf(type));
  }
  const auto count = static_cast<int64_t>(pointer ? elementCount(pointee(type)) : 1);
  const int64_t by = operation.isIncrementOp() ? count : -count;
  return {std::string(operation.isPrefix() ? "pre" : "post") + "Increment(&" +
          target(operand).text + (by == 1 ? "" : ", by: " + std::to_string(by)) + ")"};
}

std::string Writer::step(const UnaryOperator& operation) {
  const QualType type = operation.getType();
  const std::string sign = operation.isIncrementOp() ? "+= " : "-= ";
  if (type->isPointerType() && !module_.spell(type).starts_with("UnsafeMutablePointer")) {
    refuse("steps a " + nameOf(type));
  }
  // Counting an int past its end is undefined, and takes long enough to be a mistake.
  const bool wraps = type->isIntegerType() &&
                     (type->isUnsignedIntegerType() || context_.getIntWidth(type) < 32);
  const uint64_t count = type->isPointerType() ? elementCount(pointee(type)) : 1;
  return target(operation.getSubExpr()).text + (wraps ? " &" : " ") + sign + std::to_string(count);
}

Code Writer::offset(const Code& pointer, const std::string& sign, const Expr* count,
                    QualType element) {
  Code steps = asInt(count);
  if (element->isArrayType()) steps = infix(steps, "*", literal(std::to_string(elementCount(element))));
  return infix(pointer.optional ? Code{pointer.receiver()} : pointer, sign, steps);
}

Code Writer::comparison(const BinaryOperator& operation) {
  const Expr* left = operation.getLHS();
  const Expr* right = operation.getRHS();
  const QualType narrow = unpromoted(left)->getType();
  const bool equality = operation.isEqualityOp();
  if (context_.hasSameUnqualifiedType(narrow, unpromoted(right)->getType()) &&
      (equality || !narrow->isBooleanType()) && (equality || !isNamedEnum(narrow))) {
    left = unpromoted(left);
    right = unpromoted(right);
  }
  const QualType type = left->getType();
  Code a = value(left);
  Code b = value(right);
  if (a.untyped && b.untyped) a = typed(a, module_.spell(type));
  std::string sign = operation.getOpcodeStr().str();
  if (type->isPointerType() && isObject(pointee(type))) {
    if (!equality) refuse("orders the addresses of objects");
    if (a.text != "nil" && b.text != "nil") sign += "=";
  } else if (!equality && isNamedEnum(type)) {
    a = {typed(a, module_.spell(type)).receiver() + ".rawValue"};
    b = {typed(b, module_.spell(type)).receiver() + ".rawValue"};
  } else if (!equality && type->isPointerType()) {
    if (!module_.spell(type).starts_with("Unsafe")) refuse("orders handles");
    if (a.optional) a = {a.receiver()};
    if (b.optional) b = {b.receiver()};
  }
  return infix(a, sign, b);
}

Code Writer::binary(const BinaryOperator& operation) {
  const Expr* left = operation.getLHS();
  const Expr* right = operation.getRHS();
  const BinaryOperatorKind kind = operation.getOpcode();
  const QualType type = operation.getType();
  std::string sign = operation.getOpcodeStr().str();
  if (operation.isAssignmentOp()) {
    return {.text = assignment(left, right, dyn_cast<CompoundAssignOperator>(&operation), false),
            .optional = type->isPointerType() && handleName(type).empty()};
  }
  if (kind == BO_Comma || kind == BO_Cmp || operation.isPtrMemOp()) {
    refuse("uses the value of the operator " + sign);
  }
  if (operation.isComparisonOp()) return comparison(operation);
  if (right->getType()->isPointerType() && !left->getType()->isPointerType()) {
    if (left->HasSideEffects(context_)) refuse("adds a pointer to an integer with side effects");
    std::swap(left, right);
  }
  if (const QualType element = pointee(left->getType()); !element.isNull()) {
    if (!module_.spell(left->getType()).starts_with("Unsafe")) {
      refuse("does arithmetic on a " + nameOf(left->getType()));
    }
    const Code pointer = typedValue(left);
    if (type->isPointerType()) return offset(pointer, sign, right, element);
    const Code distance = infix({pointer.receiver()}, "-", {typedValue(right).receiver()});
    if (!element->isArrayType()) return distance;
    return infix(distance, "/", literal(std::to_string(elementCount(element))));
  }

  const bool sums = kind == BO_Add || kind == BO_Sub || kind == BO_Mul;
  const bool positional = unwrapped_ == &operation && type->isSignedIntegerType() && (sums || kind == BO_Div);
  const auto side = [&](const Expr* operand) {
    const Saved unwrapped(unwrapped_, positional ? bare(operand) : nullptr);
    return value(operand);
  };
  const Code a = side(left);
  const Code b = operation.isShiftOp() ? index(right) : side(right);
  if (type->isIntegerType() && !operation.isLogicalOp()) {
    const Interval divisor = boundsOf(right);
    if ((kind == BO_Div || kind == BO_Rem) && divisor.low == 0 && divisor.high == 0) {
      refuse("divides by zero");
    }
    if (sums) {
      const Interval result = *combine(kind, boundsOf(left), divisor);
      if (!fits(result, type) && (!positional || result.low == result.high)) sign.insert(0, "&");
    }
  }
  return infix(a, sign, b);
}

Code Writer::conditional(const ConditionalOperator& choice) {
  const Code condition = value(choice.getCond());
  const QualType type = choice.getType();
  const Code yes = value(choice.getTrueExpr());
  const Code no = value(choice.getFalseExpr());
  Code result = ternary(condition, yes, no);
  const std::string spelled = module_.spell(type);
  // Each arm of a pointer may be optional or not, so the type is spelled out.
  const bool text = yes.text.starts_with('"') && no.text.starts_with('"');
  if (text) return ternary(condition, typed(yes, spelled), no);
  return spelled.ends_with('!') || isObject(type) ? annotated(result, spelled) : result;
}

std::string Writer::assignment(const Expr* left, const Expr* right,
                               const CompoundAssignOperator* compound, bool isStatement) {
  const QualType type = left->getType();
  if (type.isVolatileQualified()) refuse("writes volatile memory");
  Code given = compound && compound->isShiftAssignOp() ? index(right) : value(right);
  if (compound && type->isPointerType()) given = asInt(right);

  // C++ evaluates the right side first, and Swift the left.
  const Effects after = module_.catalog.effectsOf(right);
  const Effects before = module_.catalog.effectsOf(left);
  const bool settled = before.isPure() && before.locals.empty();
  const auto isSteady = [&](const Stmt& node) {
    const auto* read = dyn_cast<CastExpr>(&node);
    return !read || read->getCastKind() != CK_LValueToRValue || isInvariant(read, after);
  };
  const bool quiet = after.isPure() && after.locals.empty();
  const bool commutes = settled ? quiet || !anyNode(left, std::not_fn(isSteady))
                                : isInvariant(right, before);
  if (!commutes) {
    if (!isStatement) refuse("has an assignment whose two sides affect each other");
    const std::string held = declareName("newValue");
    const std::string spelled = compound && type->isPointerType() ? "Int" : module_.spell(right->getType());
    prelude_ += "let " + held + ": " + spelled + " = " + (tries_ ? "try " : "") + given.text + "\n";
    tries_ = false;
    given = {held};
  }

  const Code place = target(left);
  if (compound) {
    std::string sign = compound->getOpcodeStr().drop_back().str();
    const QualType wide = compound->getComputationResultType();
    if (type->isPointerType()) {
      if (!module_.spell(type).starts_with("Unsafe")) refuse("steps a " + nameOf(type));
      const uint64_t count = elementCount(pointee(type));
      if (count != 1) given = infix(given, "*", literal(std::to_string(count)));
    } else if (wide->isIntegerType() && isAmong(sign, "+ - *")) {
      sign.insert(0, "&");
    }
    const bool direct = context_.hasSameUnqualifiedType(wide, type) && !place.optional;
    if (direct && isStatement) return place.text + " " + sign + "= " + given.text;
    if (!settled || !quiet) refuse("has a converting assignment with side effects");
    const Code old = place.optional ? Code{place.receiver()} : converted(place, type, wide);
    given = converted(infix(old, sign, given), wide, type);
  }
  return isStatement ? place.text + " = " + given.text
                     : "assigning(&" + place.text + ", " + given.text + ")";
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
  if (!isFromToolkit(*record) && module_.whyOpaque(*record)) {
    refuse("fills in " + nameOf(type) + ", which " + module_.whyOpaque(*record)->what);
  }
  if (isUsers(*record)) module_.mark(Mark::Listed, *record);
  std::vector<std::string> fields;
  for (const FieldDecl* field : record->fields()) {
    const QualType own = field->getType();
    if (!isUsers(*record) && (record->isUnion() || !own->isArithmeticType() || isa<TypedefType>(own))) {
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
