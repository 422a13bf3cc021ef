// Conversions. Swift has no implicit ones, and its own trap unless the value is known to fit.
#include <algorithm>
#include <cmath>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

std::optional<llvm::APSInt> integerIn(const Expr& expression, const ASTContext& context) {
  Expr::EvalResult result;
  if (!expression.getType()->isIntegralOrEnumerationType() ||
      !expression.EvaluateAsInt(result, context)) {
    return std::nullopt;
  }
  return result.Val.getInt();
}

/// Whether a pointer, cast to another type, may be used by turns with the original.
bool makesAlias(const Expr& pointer, QualType to) {
  const QualType from = innermost(pointee(pointer.getType()));
  if (!to->isBuiltinType()) return false;
  if (to->isCharType()) return !isa<CallExpr>(pointer) || !from->isVoidType();
  // As in *(int*)&x, for which the cast itself is barrier enough.
  const bool isGlance = addressed(&pointer) && isa<DeclRefExpr>(addressed(&pointer));
  return from->isBuiltinType() && !from->isVoidType() && !from->isCharType() && !isGlance;
}

}  // namespace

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

bool Writer::isHeldAsInt(const VarDecl& variable) {
  const bool plain = variable.isLocalVarDecl() && variable.hasLocalStorage() &&
                     variable.getInit() &&
                     variable.getType()->isSpecificBuiltinType(BuiltinType::ULong) &&
                     !variable.isCXXForRangeDecl() && !counters_.contains(&variable);
  return plain && !module_.has(Mark::Unsigned, variable);
}

/// The same bits as a size_t, where Swift has them as an Int to begin with.
std::optional<Code> Writer::nativeInt(const Expr& expression) {
  const Expr* inner = bare(&expression);
  if (expansion_ || macroConstant(expression)) return std::nullopt;
  if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(inner);
      size && size->getKind() == UETT_SizeOf) {
    return this->size(*size, true);
  }
  if (const VarDecl* named = variableIn(inner);
      named && names_.contains(named) && isHeldAsInt(*named)) {
    return Code{names_.at(named)};
  }
  const auto* operation = dyn_cast<BinaryOperator>(inner);
  if (!operation || !inner->getType()->isSpecificBuiltinType(BuiltinType::ULong) ||
      (operation->getOpcode() != BO_Mul && operation->getOpcode() != BO_Add)) {
    return std::nullopt;
  }
  const auto bounds = [&](const Expr* side) { return boundsOf(unpromoted(side)); };
  const Interval result =
      *combine(operation->getOpcode(), bounds(operation->getLHS()), bounds(operation->getRHS()));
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
    return converted({typed(code, source).receiver() + ".rawValue"}, enumeration->getIntegerType(),
                     to);
  }
  if (const EnumDecl* enumeration = to->getAsEnumDecl()) {
    return {result + "(rawValue: " + converted(code, from, enumeration->getIntegerType()).text +
            ")"};
  }
  if (to->isBooleanType()) return infix(typed(code, source), "!=", literal("0"));
  if (from->isBooleanType() && to->isFloatingType())
    return ternary(code, literal("1"), literal("0"));

  const bool exact = from->isIntegerType() && known && to->isIntegerType() && fits(*known, to);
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
    case CK_FunctionToPointerDecay:
      refuse("uses a pointer to a function");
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
  const QualType element = innermost(pointee(to));
  if (makesAlias(*operand, element)) module_.markAlias(element);
  return {"reinterpret(" + pointer + ", as: " + module_.spellNested(element) + ".self)"};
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

}  // namespace smelt::translate::swift
