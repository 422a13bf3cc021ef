// The parts of the standard library that no pattern can express.
#include <numeric>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

bool isTime(QualType type) { return isAmong(libraryClass(type), "duration time_point"); }

}  // namespace

Code Writer::ticks(const Expr* expression, QualType to) {
  const QualType from = expression->getType();
  const auto [fromSeconds, fromParts] = tickOf(from);
  const auto [toSeconds, toParts] = tickOf(to);
  const int64_t divisor = std::gcd(fromSeconds * toParts, fromParts * toSeconds);
  const int64_t up = fromSeconds * toParts / divisor;
  const int64_t down = fromParts * toSeconds / divisor;
  const QualType source = numberOf(from);
  const QualType result = numberOf(to);
  QualType common = context_.LongTy;
  if (result->isFloatingType()) common = result;
  if (source->isFloatingType() &&
      (common != result || context_.getFloatingTypeOrder(source, result) > 0)) {
    common = source;
  }
  Code code = converted(typedValue(expression), source, common);
  if (up != 1) code = infix(code, "*", literal(std::to_string(up)));
  if (down != 1) code = infix(code, "/", literal(std::to_string(down)));
  return converted(code, common, result);
}

/// A duration or a time point is its count of ticks.
std::optional<Code> Writer::chrono(const Call& call) {
  const QualType type = call.whole->getType();
  const std::string name = call.name();
  if (!isTime(type)) return std::nullopt;
  if (name == "now") {
    const bool steady = cast<CXXMethodDecl>(call.callee)->getParent()->getName() == "steady_clock";
    return Code{module_.spell(type) + "(clockTicks(steady: " + (steady ? "true" : "false") +
                ", perSecond: " + std::to_string(tickOf(type).second) + "))"};
  }
  if (isAmong(name, "init duration_cast") && call.arguments.size() == 1) {
    const Expr* given = call.arguments[0];
    if (isTime(given->getType())) return ticks(given, type);
    return converted(typedValue(given), given->getType(), type);
  }
  if (isAmong(name, "operator+ operator-") && call.arguments.size() == 2) {
    const Code left = ticks(call.arguments[0], type);
    return infix(left, name.substr(8), ticks(call.arguments[1], type));
  }
  if (isAmong(name, "operator+= operator-=") && ignored_ == call.whole) {
    const std::string place = target(call.object).text;
    return Code{.text = place + " " + name.substr(8) + " " + value(call.arguments[0]).text,
                .discardable = true};
  }
  return std::nullopt;
}

std::string Writer::streamItem(const Expr* item) {
  const Expr* inner = bare(item)->IgnoreParenImpCasts();
  const QualType type = item->getType();
  if (const auto* named = dyn_cast<DeclRefExpr>(inner);
      named && isa<FunctionDecl>(named->getDecl())) {
    const std::string name = named->getDecl()->getNameAsString();
    if (isUsers(*named->getDecl()) || !isManipulator(name)) refuse("gives a stream " + name);
    return "Format." + name;
  }
  if (const auto* copy = dyn_cast<CXXConstructExpr>(inner); copy && copy->isElidable())
    return streamItem(copy->getArg(0));
  if (const std::optional<Call> call = asCall(*inner);
      call && !isUsers(*call->callee) && isAmong(call->name(), "setw setprecision setfill")) {
    return "Format." + call->name() + "(" + value(call->arguments[0]).text + ")";
  }
  const bool known = (type->isArithmeticType() && type->isBuiltinType()) ||
                     (isText(type) && libraryClass(type) != "path");
  if (!known) refuse("gives a stream a " + nameOf(type));
  return printable(item);
}

/// `stream << a << b` is one call, unless evaluating b must wait until a has been written.
Code Writer::stream(const Call& call) {
  const Expr* left = call.object ? call.object : call.arguments[0];
  const Expr* item = call.arguments.back();
  const std::optional<Call> earlier = asCall(*bare(left)->IgnoreParenImpCasts());
  const bool chained = earlier && earlier->name() == "operator<<" && !isUsers(*earlier->callee);
  std::string text = value(left).receiver();
  const Effects effects = module_.catalog.effectsOf(item);
  if (chained && effects.isPure() && effects.locals.empty() && text.ends_with(')')) {
    text.back() = ',';
    text += " ";
  } else {
    text += ".write(";
  }
  return {.text = text + streamItem(item) + ")", .discardable = true};
}

Code Writer::exception(const Expr* thrown) {
  const auto* made = thrown ? dyn_cast<CXXConstructExpr>(bare(thrown)) : nullptr;
  if (made && made->isElidable()) return exception(made->getArg(0));
  if (!thrown) refuse("throws an exception again");
  const std::string kind = exceptionKind(thrown->getType());
  if (kind.empty() || !made || made->getNumArgs() != 1 || !isText(made->getArg(0)->getType())) {
    refuse("throws a " + nameOf(thrown->getType()));
  }
  const Code what = value(made->getArg(0));
  return {"CxxException(." + kind + ", " +
          (what.text.starts_with('"') ? what.text : "String(text: " + what.text + ")") + ")"};
}

Code Writer::uniquePointer(const Call& call) {
  const QualType type = call.whole->getType();
  const QualType deleter = typeArgument(type, 1);
  std::string body = unhidden("free", "MetalCompute") + "($0)";
  if (libraryClass(deleter) != "default_delete") {
    // Swift chooses when an object dies, which must not show.
    const auto frees = [](const NamedDecl* use) {
      return isAmong(use->getNameAsString(), "cudaFree cudaFreeHost free");
    };
    const CXXRecordDecl* record = deleter->getAsCXXRecordDecl();
    const FunctionDecl* chosen = nullptr;
    if (record && record->isEmpty() && record->isTrivial() && !record->isLambda()) {
      for (const CXXMethodDecl* method : record->methods()) {
        if (method->getOverloadedOperator() == OO_Call && method->hasBody())
          chosen = &module_.catalog.definitionOf(*method);
      }
    }
    if (!chosen || !llvm::all_of(module_.catalog.usesOf(*chosen), frees) ||
        !cast<CXXMethodDecl>(chosen)->isConst()) {
      refuse("has a unique_ptr whose deleter does more than free memory");
    }
    requireCallable(*chosen);
    body = module_.spell(deleter) + "()." + module_.require(*chosen) + "($0)";
  }
  const std::string pointer = call.arguments.empty() ? "nil" : value(call.arguments[0]).text;
  return {module_.spell(type) + "(" + pointer + ", deleter: { " + body + " })"};
}

/// What a pattern cannot say.
std::optional<Code> Writer::specialCall(const Call& call) {
  const std::string name = call.name();
  const std::string owner = call.owner();
  const QualType type = call.whole->getType();
  const std::vector<const Expr*>& given = call.arguments;
  if (std::optional<Code> time = chrono(call)) return time;
  if (type->isArithmeticType() && !call.object &&
      (given.empty() || name.starts_with("__builtin"))) {
    if (Code number = constant(*call.whole); !number.text.empty()) return number;
  }
  if (name == "operator<<" && libraryClass(type) == "ostream") return stream(call);
  if (name == "what" && !exceptionKind(call.objectType()).empty() && variableIn(call.object)) {
    return Code{temporaries() + ".keep(ByteString(" + variable(*variableIn(call.object)).text +
                ".what)).cString"};
  }
  if (name.starts_with("make_") && isFromToolkit(type)) {
    std::vector<std::string> lanes;
    for (const auto [lane, field] : llvm::zip(given, type->getAsRecordDecl()->fields())) {
      if (!field->getType()->isArithmeticType() || isa<TypedefType>(field->getType()))
        refuse("calls " + name);
      lanes.push_back(field->getNameAsString() + ": " + value(lane).text);
    }
    return Code{module_.spell(type) + "(" + join(lanes) + ")"};
  }
  if (owner == "unique_ptr" && name == "init" &&
      (given.empty() || (given.size() == 1 && !isObject(given[0]->getType())))) {
    return uniquePointer(call);
  }
  if (owner == "ostream" && name == "init" && !given.empty() &&
      type->getAsRecordDecl()->getName() == "basic_ofstream") {
    if (given.size() > 1 &&
        !isAmong(variableIn(given[1]) ? variableIn(given[1])->getName() : "", "binary out trunc")) {
      refuse("opens a file in a mode of its own");
    }
    return Code{"TextStream(file: " + value(given[0]).text + ")"};
  }
  if (owner == "optional" && isAmong(name, "init operator=") && given.size() == 1) {
    const QualType from = given[0]->getType();
    const bool empty = libraryClass(from) == "nullopt_t";
    if (!empty && module_.spell(from) + "?" != module_.spell(type)) return std::nullopt;
    const Code content = empty ? literal("nil") : value(given[0]);
    if (name == "init")
      return Code{.text = content.text, .binding = content.binding, .untyped = true};
    if (ignored_ == call.whole)
      return Code{.text = target(call.object).text + " = " + content.text, .discardable = true};
  }
  return given.size() == 2 ? pairCall(call) : given.size() == 3 ? rangeCall(call) : std::nullopt;
}

/// Comparisons, and swaps.
std::optional<Code> Writer::pairCall(const Call& call) {
  const std::string name = call.name();
  const Expr* left = call.arguments[0];
  const Expr* right = call.arguments[1];
  const QualType type = left->getType();
  if (isa<CXXMethodDecl>(call.callee)) return std::nullopt;
  const std::string sign = name.starts_with("operator") ? name.substr(8) : "";
  if (libraryClass(type) == "iterator" && libraryClass(right->getType()) == "iterator" &&
      isAmong(sign, "== != < > <= >= -")) {
    const Code a = value(left);
    return infix(a, sign, value(right));
  }
  if (isAmong(sign, "== != < > <= >=") && isText(type) && isText(right->getType()) &&
      libraryClass(type) != "path") {
    const Code a = value(left);
    return infix({"ByteString.compare(" + a.text + ", " + value(right).text + ")"}, sign,
                 literal("0"));
  }
  if (isAmong(sign, "== !=") && libraryClass(type) == "vector" &&
      typeArgument(type)->isArithmeticType()) {
    const Code a = value(left);
    const Code same = {a.receiver() + ".elementsEqual(" + value(right).text + ")"};
    return sign == "==" ? same : prefix("!", same);
  }
  if (name != "swap" || type->isArrayType()) return std::nullopt;
  if (isObject(type)) {
    requireSwappable(type);
    const Code a = value(left);
    return Code{a.receiver() + ".swapContents(with: " + value(right).text + ")"};
  }
  const Effects effects[] = {module_.catalog.effectsOf(left), module_.catalog.effectsOf(right)};
  if (ignored_ != call.whole ||
      llvm::any_of(effects, [](const Effects& e) { return !e.isPure() || !e.locals.empty(); })) {
    refuse("swaps with side effects");
  }
  const std::string a = target(left).text;
  const std::string b = target(right).text;
  return Code{"(" + a + ", " + b + ") = (" + b + ", " + a + ")"};
}

void Writer::requireSwappable(QualType type) {
  const CXXRecordDecl& record = *type->getAsCXXRecordDecl();
  if (isAmong(libraryClass(type), "vector string path unique_ptr")) return;
  if (!isUsers(record) || record.hasUserDeclaredCopyConstructor() ||
      record.hasUserDeclaredMoveOperation() || record.hasUserDeclaredCopyAssignment() ||
      record.hasUserDeclaredDestructor()) {
    refuse("swaps two of " + nameOf(type) + ", which has its own way to move");
  }
  for (const FieldDecl* field : record.fields()) {
    if (isObject(field->getType())) requireSwappable(field->getType());
  }
  module_.mark(Mark::Swapped, record);
}

/// The algorithms whose arithmetic depends on two types.
std::optional<Code> Writer::rangeCall(const Call& call) {
  const std::string name = call.name();
  const QualType element = pointee(call.arguments[0]->getType());
  const QualType total = call.arguments[2]->getType();
  const auto isNumber = [](QualType type) {
    return type->isBuiltinType() && type->isArithmeticType() && !type->isBooleanType();
  };
  if (!isAmong(name, "accumulate iota") || element.isNull() || !isNumber(element) ||
      !isNumber(total))
    return std::nullopt;
  QualType common = total;
  if (name == "accumulate" && element->isFloatingType() &&
      (!total->isFloatingType() || context_.getFloatingTypeOrder(element, total) > 0)) {
    common = element;
  }
  const std::string plus = common->isFloatingType() ? "+" : "&+";
  const std::string range = fill("($t0, $t1, from: $t2", call).text;
  if (name == "iota") {
    return Code{"Algorithm.iota" + range + ", next: { $0 " + plus + " 1 }, as: { " +
                converted({"$0"}, total, element).text + " })"};
  }
  const Code sum =
      infix(converted({"$0"}, total, common), plus, converted({"$1"}, element, common));
  return Code{"Algorithm.accumulate" + range + ", with: { " + converted(sum, common, total).text +
              " })"};
}

}  // namespace smelt::translate::swift
