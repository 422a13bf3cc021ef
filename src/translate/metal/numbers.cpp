// Where Metal's arithmetic differs from CUDA's: doubles, conversions, remainders and shifts.
//
// Metal has no double. But a double has more than twice a float's digits, so one operation on
// values that floats can hold, rounded to float, gives just what that operation on floats does.
#include "translate/metal/rewriter.h"

namespace smelt::translate::metal {
using namespace clang;
using llvm::APFloat;
using llvm::RoundingMode;

namespace {

std::optional<APFloat> constantIn(const Expr& expression, const ASTContext& context) {
  APFloat value(0.0);
  if (expression.isValueDependent() || !expression.EvaluateAsFloat(value, context))
    return std::nullopt;
  return value;
}

/// Returns whether that lost nothing.
bool roundToFloat(APFloat& value, RoundingMode mode = RoundingMode::NearestTiesToEven) {
  bool losesDigits = false;
  value.convert(APFloat::IEEEsingle(), mode, &losesDigits);
  return !losesDigits;
}

bool reads(StringRef digits, const APFloat& value) {
  APFloat parsed(APFloat::IEEEsingle());
  auto status = parsed.convertFromString(digits, RoundingMode::NearestTiesToEven);
  return !llvm::errorToBool(status.takeError()) && parsed.bitwiseIsEqual(value);
}

std::string literalFor(const APFloat& value) {
  if (!value.isFinite())
    return value.isNaN() ? "NAN" : value.isNegative() ? "(-INFINITY)" : "INFINITY";
  llvm::SmallString<32> digits;
  for (unsigned precision = 1; precision <= 9 && !reads(digits, value); ++precision) {
    digits.clear();
    value.toString(digits, precision, /*FormatMaxPadding=*/6);
  }
  const std::string text =
      digits.str().lower() + (digits.find_first_of(".E") == StringRef::npos ? ".0f" : "f");
  return value.isNegative() ? "(" + text + ")" : text;
}

std::string literalFor(const llvm::APSInt& value, QualType type, const ASTContext& context) {
  if (type->isBooleanType()) return value.isZero() ? "false" : "true";
  const unsigned width = context.getIntWidth(type);
  const std::string suffix =
      std::string(value.isUnsigned() && width >= 32 ? "u" : "") + (width > 32 ? "l" : "");
  if (!value.isNegative()) return llvm::toString(value, 10) + suffix;
  if (width >= 32 && value.isMinSignedValue()) return width == 32 ? "INT_MIN" : "LONG_MIN";
  return "(" + llvm::toString(value, 10) + suffix + ")";
}

bool isPrimary(const Expr& expression) {
  return !isa<BinaryOperator, ConditionalOperator, CXXOperatorCallExpr>(
      expression.IgnoreImplicit());
}

}  // namespace

/// Prints the value of a constant that comes from a library, such as numeric_limits<int>::max().
bool Rewriter::fold(const Expr& expression) {
  const QualType type = expression.getType();
  if (expression.isInstantiationDependent() || !type->isBuiltinType() || !type->isArithmeticType())
    return false;
  const auto* call = dyn_cast<CallExpr>(&expression);
  const auto* reference = dyn_cast<DeclRefExpr>(&expression);
  bool isForeign = isa<TypeTraitExpr, OffsetOfExpr>(expression);
  if (call != nullptr && call->getDirectCallee() != nullptr &&
      isFromSystem(*call->getDirectCallee())) {
    const auto equivalent = equivalentFor(*call->getDirectCallee());
    isForeign = !equivalent || (isConstant_ && equivalent->kind != Equivalent::Kind::Same);
  } else if (reference != nullptr && isFromSystem(*reference->getDecl())) {
    isForeign = reference->getDecl()->getName() != "warpSize";
  }
  Expr::EvalResult result;
  if (!isForeign || (isDouble(type) && !workbench_.doubleIsFloat) ||
      !expression.EvaluateAsRValue(result, workbench_.context) || result.HasSideEffects) {
    return false;
  }
  printValue(expression, result.Val);
  return true;
}

void Rewriter::printValue(const Expr& expression, const APValue& value) {
  const QualType type = expression.getType().getUnqualifiedType();
  if (value.isFloat())
    return printAsFloat(expression, value.getFloat(), RoundingMode::NearestTiesToEven);
  if (refuseIf(!value.isInt(), expression.getExprLoc(), "it uses a constant of a library")) return;
  const std::string literal = literalFor(value.getInt(), type, workbench_.context);
  const bool hasLiteral = type->isBooleanType() || workbench_.context.getIntWidth(type) >= 32;
  edits_.replace(spanOf(expression), hasLiteral ? literal : spell(type) + "(" + literal + ")");
}

void Rewriter::printAsFloat(const Expr& constant, APFloat value, RoundingMode mode) {
  roundToFloat(value, mode);
  visited_.insert(&constant);
  const Expr* inner = constant.IgnoreParens();
  const auto* sign = dyn_cast<UnaryOperator>(inner);
  if (sign != nullptr && sign->getOpcode() == UO_Minus) inner = sign->getSubExpr()->IgnoreParens();
  const size_t token = tokenAt(inner->getBeginLoc());
  if (!isa<FloatingLiteral>(inner) || !reads(text_.spelling(token), abs(value))) {
    return edits_.replace(spanOf(constant), literalFor(value));
  }
  // Metal takes it for a float even so, which lets a macro stay.
  if (!text_.isInMacroBody(token)) edits_.replace(token, text_.spelling(token) + "f");
}

/// Accepts a double whose value a float can hold.
bool Rewriter::admitExact(const Expr& operand) {
  if (workbench_.doubleIsFloat) return true;
  if (std::optional<APFloat> value = constantIn(operand, workbench_.context)) {
    if (!roundToFloat(*value)) return false;
    printAsFloat(operand, *value, RoundingMode::NearestTiesToEven);
    return true;
  }
  bool isExact = false;
  if (const auto* cast = dyn_cast<CastExpr>(&operand)) {
    const Expr& from = *cast->getSubExpr();
    if (isDouble(from.getType())) {
      isExact = cast->getCastKind() == CK_NoOp && admitExact(from);
    } else if (from.getType()->isIntegerType()) {
      const llvm::ConstantRange range = facts_.rangeOf(from);
      isExact = (from.getType()->isSignedIntegerType() ? range.getMinSignedBits()
                                                       : range.getActiveBits()) <= 24;
    } else {
      isExact = cast->getCastKind() == CK_FloatingCast;
    }
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(&operand)) {
    isExact = admitExact(*choice->getTrueExpr()) && admitExact(*choice->getFalseExpr());
  } else if (const auto* inner = dyn_cast<ParenExpr>(&operand)) {
    isExact = admitExact(*inner->getSubExpr());
  }
  if (isExact) doublesAsFloat_.insert(&operand);
  return isExact;
}

/// Accepts a double that is rounded to float at once, if floats give the same.
void Rewriter::admitNarrowed(const Expr& value) {
  if (workbench_.doubleIsFloat) return;
  if (const std::optional<APFloat> constant = constantIn(value, workbench_.context)) {
    return printAsFloat(value, *constant, RoundingMode::NearestTiesToEven);
  }
  const auto* operation = dyn_cast<BinaryOperator>(&value);
  if (const auto* inner = dyn_cast<ParenExpr>(&value)) {
    admitNarrowed(*inner->getSubExpr());
  } else if (const auto* choice = dyn_cast<ConditionalOperator>(&value)) {
    admitNarrowed(*choice->getTrueExpr());
    admitNarrowed(*choice->getFalseExpr());
  } else if (operation != nullptr &&
             (operation->isAdditiveOp() || operation->isMultiplicativeOp())) {
    if (!admitExact(*operation->getLHS()) || !admitExact(*operation->getRHS())) return;
  } else if (!admitExact(value)) {
    return;
  }
  doublesAsFloat_.insert(&value);
}

/// A constant on the right is rounded in the direction that keeps the answer.
void Rewriter::admitComparison(const BinaryOperator& comparison) {
  if (!admitExact(*comparison.getLHS()) || admitExact(*comparison.getRHS())) return;
  const std::optional<APFloat> bound = constantIn(*comparison.getRHS(), workbench_.context);
  if (!bound || !comparison.isRelationalOp()) return;
  const bool roundsUp = comparison.getOpcode() == BO_LT || comparison.getOpcode() == BO_GE;
  printAsFloat(*comparison.getRHS(), *bound,
               roundsUp ? RoundingMode::TowardPositive : RoundingMode::TowardNegative);
}

/// Metal's functions are overloaded for so many types that a conversion must be written out.
void Rewriter::convert(const Expr& argument, QualType type) {
  type = type.getNonReferenceType().getUnqualifiedType();
  const Expr& written = *argument.IgnoreImpCasts();
  const QualType from = written.getType().getUnqualifiedType();
  const bool isArithmetic =
      type->isBuiltinType() && from->isScalarType() && !isa<CXXDefaultArgExpr>(written);
  const bool saturates = from->isFloatingType() && type->isIntegerType();
  if (isArithmetic && !saturates && !isa<CXXMemberCallExpr>(written) &&
      (from->isEnumeralType() || spell(from) != spell(type))) {
    const size_t token = tokenAt(written.getBeginLoc());
    const bool isDecimal = isa<IntegerLiteral>(written) &&
                           llvm::all_of(text_.spelling(token), llvm::isDigit) &&
                           (text_.spelling(token) == "0" || text_.spelling(token).front() != '0');
    const std::string name = spell(type);
    if (isDecimal && (name == "float" || name == "uint") && spell(from) == "int" &&
        !text_.isInMacroBody(token)) {
      edits_.replace(token, text_.spelling(token) + (name == "float" ? ".0f" : "u"));
    } else {
      wrap(argument, name);
    }
  }
  visit(&argument);
}

void Rewriter::saturate(const CastExpr& cast) {
  const Expr& operand = *cast.getSubExpr();
  const QualType type = cast.getType().getUnqualifiedType();
  const unsigned width = workbench_.context.getIntWidth(type);
  refuseIf(type->isEnumeralType(), cast.getExprLoc(), "it converts a float to an enum");
  if (const std::optional<APFloat> value = constantIn(operand, workbench_.context)) {
    llvm::APSInt whole(width, type->isUnsignedIntegerType());
    bool isExact = false;
    if (value->convertToInteger(whole, RoundingMode::TowardZero, &isExact) !=
        APFloat::opInvalidOp) {
      visited_.insert(&operand);
      return printValue(cast, APValue(whole));
    }
  }
  const auto* written = dyn_cast_or_null<ExplicitCastExpr>(facts_.parentOf(cast));
  if (written == nullptr || written->getCastKind() != CK_NoOp || width < 32 ||
      written->getTypeAsWritten().isConstQualified()) {
    // A narrow type gets the low bits of a 32-bit result.
    const std::string wide = width >= 32                   ? spell(type)
                             : type->isSignedIntegerType() ? "int"
                                                           : "uint";
    if (written == nullptr && width < 32) edits_.wrap(spanOf(cast), spell(type) + "(", ")");
    wrap(operand, "saturating_cast<" + wide + ">");
  } else if (isa<CXXStaticCastExpr>(written)) {
    edits_.replace(tokenAt(written->getBeginLoc()), "saturating_cast");
  } else if (const auto* old = dyn_cast<CStyleCastExpr>(written)) {
    edits_.replace(tokenAt(old->getLParenLoc()), "saturating_cast<");
    edits_.replace(tokenAt(old->getRParenLoc()), ">");
    wrap(operand, "");
  } else {
    edits_.wrap(spanOf(written->getTypeInfoAsWritten()->getTypeLoc().getSourceRange()),
                "saturating_cast<", ">");
  }
}

/// The function of the support header that must take an operator's place, if any.
std::string Rewriter::guardOf(const BinaryOperator& operation) const {
  const auto* update = dyn_cast<CompoundAssignOperator>(&operation);
  const BinaryOperatorKind kind =
      update ? BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
             : operation.getOpcode();
  const QualType type = update ? update->getComputationResultType() : operation.getType();
  if (kind == BO_Rem && type->isSignedIntegerType()) {
    const bool isSafe = facts_.rangeOf(*operation.getLHS()).isAllNonNegative() &&
                        facts_.rangeOf(*operation.getRHS()).isAllNonNegative();
    return isSafe ? "" : "signed_mod";
  }
  if (kind != BO_Shl && kind != BO_Shr) return "";
  if (facts_.rangeOf(*operation.getRHS())
          .getUnsignedMax()
          .ult(workbench_.context.getIntWidth(type)))
    return "";
  return kind == BO_Shl ? "shift_left" : "shift_right";
}

void Rewriter::guard(const BinaryOperator& operation) {
  const Expr& left = *operation.getLHS();
  const Expr& right = *operation.getRHS();
  const std::string function = guardOf(operation);
  const auto* update = dyn_cast<CompoundAssignOperator>(&operation);
  const bool truncates = update != nullptr && left.getType()->isIntegerType() &&
                         !left.getType()->isBooleanType() &&
                         update->getComputationResultType()->isFloatingType();
  if (function.empty() && !truncates) return;
  const size_t sign = tokenAt(operation.getOperatorLoc());
  if (update == nullptr) {
    // The call's own parentheses do for those around the operation.
    const auto* outer = dyn_cast_or_null<ParenExpr>(facts_.parentOf(operation));
    if (outer != nullptr && outer->getLParen().isFileID() &&
        isa_and_nonnull<BinaryOperator>(facts_.parentOf(*outer))) {
      wrap(*outer, function);
    } else {
      wrap(operation, function);
    }
    edits_.replace(sign, ",");
    return edits_.wrap({sign + 1, sign + 1}, text_[sign + 1].hasLeadingSpace() ? "" : " ");
  }
  refuseIf(left.HasSideEffects(workbench_.context), left.getExprLoc(),
           "the left of '" + operation.getOpcodeStr().str() + "' has side effects");
  std::string call = function + "(";
  std::string between = ",";
  if (truncates) {
    const unsigned width = std::max(32U, workbench_.context.getIntWidth(left.getType()));
    call = "saturating_cast<" +
           spell(workbench_.context.getIntTypeForBitwidth(width,
                                                          left.getType()->isSignedIntegerType())) +
           ">(";
    between = " " + operation.getOpcodeStr().drop_back().str();
  }
  edits_.wrap(spanOf(right), "", ")");
  if (truncates && !isPrimary(right)) wrap(right, "");
  // What is around the whole assignment must not be copied with its left side.
  Edits own;
  std::swap(own, edits_);
  visit(&left);
  const std::string target = render(spanOf(left));
  std::swap(own, edits_);
  edits_.replace(spanOf(left), target);
  edits_.replace(sign, "= " + call + target + between);
}

}  // namespace smelt::translate::metal
