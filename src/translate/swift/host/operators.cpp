// Operators. Swift's trap on overflow, so arithmetic wraps unless its bounds show that it need not.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

Code Writer::unary(const UnaryOperator& operation) {
  const Expr* operand = operation.getSubExpr();
  const QualType type = operation.getType();
  switch (operation.getOpcode()) {
    case UO_Deref:
      return pointedAt(operand, type);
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
  const bool wraps =
      type->isIntegerType() && (type->isUnsignedIntegerType() || context_.getIntWidth(type) < 32);
  const uint64_t count = type->isPointerType() ? elementCount(pointee(type)) : 1;
  return target(operation.getSubExpr()).text + (wraps ? " &" : " ") + sign + std::to_string(count);
}

Code Writer::offset(const Code& pointer, const std::string& sign, const Expr* count,
                    QualType element) {
  Code steps = asInt(count);
  if (element->isArrayType())
    steps = infix(steps, "*", literal(std::to_string(elementCount(element))));
  return advanced(pointer, sign, steps);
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
    Code distance = infix({pointer.receiver()}, "-", {typedValue(right).receiver()});
    if (!element->isArrayType()) return distance;
    return infix(distance, "/", literal(std::to_string(elementCount(element))));
  }

  const bool sums = kind == BO_Add || kind == BO_Sub || kind == BO_Mul;
  const bool positional =
      unwrapped_ == &operation && type->isSignedIntegerType() && (sums || kind == BO_Div);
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
  const bool commutes =
      settled ? quiet || !anyNode(left, std::not_fn(isSteady)) : isInvariant(right, before);
  if (!commutes) {
    if (!isStatement) refuse("has an assignment whose two sides affect each other");
    const std::string held = declareName("newValue");
    const std::string spelled =
        compound && type->isPointerType() ? "Int" : module_.spell(right->getType());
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

}  // namespace smelt::translate::swift
