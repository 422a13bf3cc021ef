// Calls of C functions, with the types that Swift imports them with.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

constexpr std::string_view cLibrary =
    "abort abs aligned_alloc atof atoi atol atoll calloc clock clock_gettime drand48 exit fclose "
    "feof ferror fflush fgetc fgets fopen fputc fputs fread free frexp frexpf fseek ftell fwrite "
    "getchar getenv gettimeofday isalnum isalpha isatty isdigit islower isspace isupper labs llabs "
    "lrand48 malloc memcmp memcpy memmove memset modf modff perror posix_memalign putchar puts "
    "realloc remove rewind sleep srand48 strcasecmp strcat strchr strcmp strcpy strdup strlen "
    "strncasecmp strncmp strncpy strrchr strstr strtod strtof strtol strtoll strtoul strtoull time "
    "tolower toupper usleep";

/// The name of the typedef, if that may make Swift import an integer as another type than we do.
std::string importedAlias(QualType type) {
  const auto* alias = type->getAs<TypedefType>();
  if (!type->isIntegerType() || type->isEnumeralType()) return "";
  if (type->getAs<PredefinedSugarType>()) return "size_t";
  if (!alias) return "";
  const StringRef name = alias->getDecl()->getName();
  return isAmong(name, "int32_t uint32_t int8_t uint8_t") ? "" : name.str();
}

}  // namespace

bool isInCLibrary(const std::string& name) { return isAmong(name, cLibrary); }

/// The address of a variable that the callee only uses until it returns: Swift's own `&`.
std::optional<std::string> Writer::lent(const Call& call, const Expr* pointer) {
  const Expr* lvalue = addressed(uncast(pointer));
  const VarDecl* named = lvalue && isa<DeclRefExpr>(lvalue) ? variableIn(lvalue) : nullptr;
  if (!named || !named->hasLocalStorage() || named->getType()->isReferenceType() ||
      named->getType()->isArrayType() || !module_.isExact(named->getType())) {
    return std::nullopt;
  }
  const auto lendsToo = [&](const Expr* other) {
    const Expr* part = addressed(uncast(other));
    return other != pointer && part && rootOf(part).variable == named;
  };
  if (llvm::any_of(call.arguments, lendsToo)) return std::nullopt;
  return "&" + target(lvalue).text;
}

/// Swift converts a typed pointer to a raw one by itself, as an argument.
std::string Writer::rawArgument(const Expr* pointer) {
  const Expr* plain = uncast(pointer);
  module_.requireExact(plain->getType());
  if (!module_.spell(plain->getType()).starts_with("Unsafe")) return value(pointer).text;
  const Code code = value(plain);
  return code.text == "nil" ? code.text : typed(code, module_.spell(plain->getType())).text;
}

std::string Writer::cArgument(const Call& call, size_t position) {
  const Expr* argument = call.arguments[position];
  const QualType type = call.callee->getParamDecl(position)->getType();
  const std::string name = call.name();
  if (const std::string alias = importedAlias(type); !alias.empty()) {
    if (alias == "size_t") return asInt(argument).text;
    return ".init(truncatingIfNeeded: " + typedValue(argument).text + ")";
  }
  if (!handleName(type).empty()) return value(argument).receiver() + ".handle";
  if (type->isReferenceType()) refuse("calls " + name);
  const QualType target = pointee(type);
  if (target.isNull()) return (name == "abs" ? typedValue(argument) : value(argument)).text;
  if (argument->isNullPointerConstant(const_cast<ASTContext&>(context_),
                                      Expr::NPC_NeverValueDependent) ||
      (isa<CastExpr>(bare(argument)) &&
       cast<CastExpr>(bare(argument))->getCastKind() == CK_NullToPointer)) {
    return "nil";
  }

  const std::string alias = importedAlias(target);
  if (alias == "size_t" || !handleName(target).empty()) {
    return "reinterpret(" + value(argument).text +
           (alias.empty() ? ", as: OpaquePointer?.self)" : ", as: Int.self)");
  }
  if ((!alias.empty() && alias != "time_t") ||
      (target->isPointerType() && pointee(target).isConstQualified())) {
    refuse("passes " + nameOf(type) + " to " + name);
  }
  const bool keeps = StringRef(name).contains("Async") || StringRef(name).contains("Register") ||
                     StringRef(name).contains("Graph") || StringRef(name).contains("Set") ||
                     (call.whole->getType()->isPointerType() && ignored_ != call.whole);
  const bool matches = target->isVoidType() || uncast(argument) == bare(argument);
  if (!keeps && matches) {
    if (std::optional<std::string> borrowed = lent(call, argument)) return *borrowed;
  }
  const Code code = call.whole->getType()->isPointerType() ? typedValue(argument) : value(argument);
  if (target->isVoidType() && !value(uncast(argument)).optional) return rawArgument(argument);
  // Whether a parameter may be null differs from one system's headers to another's.
  return code.optional ? code.within(Binding::Postfix) + ".unchecked" : code.text;
}

Code Writer::cCall(const Call& call) {
  std::vector<std::string> texts;
  texts.reserve(call.arguments.size());
  for (size_t i = 0; i < call.arguments.size(); ++i) texts.push_back(cArgument(call, i));
  const QualType type = call.callee->getReturnType();
  // C++ overloads these for float.
  const bool isSingle = isAmong(call.name(), "frexp modf") && module_.spell(type) == "Float";
  Code code = {.text = unhidden(call.name() + (isSingle ? "f" : ""), "MetalCompute") + "(" +
                       join(texts) + ")",
               .discardable = !isFromToolkit(*call.callee)};
  if (ignored_ == call.whole) return code;
  if (!importedAlias(type).empty())
    return applied(module_.spell(type), {"truncatingIfNeeded: " + code.text});
  const std::string spelled = module_.spell(type);
  if (!type->isPointerType() || !spelled.starts_with("Unsafe")) return code;
  if (pointee(type)->isVoidType()) return {.text = code.text, .optional = true};
  return {"reinterpret(" + code.text + ", as: " + module_.spellNested(pointee(type)) + ".self)"};
}

/// An argument of printf or of a stream, where any kind of string does for a C string.
std::string Writer::printable(const Expr* expression) {
  const std::optional<Call> call = asCall(*bare(expression));
  if (call && !isUsers(*call->callee) && (!expansion_ || macroWrote(*call->whole))) {
    const std::string name = call->name();
    if (name == "c_str" && isAmong(libraryClass(call->object->getType()), "string path"))
      return value(call->object).text;
    if (name == "what" && variableIn(call->object))
      return value(call->object->IgnoreParenImpCasts()).text + ".what";
    if (isAmong(name, "cudaGetErrorString cudaGetErrorName")) {
      return typedValue(call->arguments[0]).receiver() +
             (name.ends_with("Name") ? ".name" : ".message");
    }
  }
  const Code code = value(expression);
  const bool isLiteral = code.untyped && code.weight == 0 && code.text.starts_with('"');
  return isLiteral ? code.text : typed(code, module_.spell(expression->getType())).text;
}

/// printf, scanf and their relatives.
Code Writer::formatted(const Call& call) {
  const std::string name = call.name();
  if (!isAmong(name, "printf fprintf sprintf snprintf scanf fscanf sscanf"))
    refuse("calls " + name);
  std::vector<std::string> texts;
  for (const auto [position, argument] : llvm::enumerate(call.arguments)) {
    const QualType type = argument->getType();
    if (position < call.callee->getNumParams()) {
      texts.push_back((type->isIntegerType() ? asInt(argument) : value(argument)).text);
      continue;
    }
    // The support library promotes a float itself.
    const Expr* given = argument;
    const auto* promotion = dyn_cast<ImplicitCastExpr>(argument);
    if (promotion && promotion->getCastKind() == CK_FloatingCast) given = promotion->getSubExpr();
    const bool fits = type->isArithmeticType() || module_.spell(type).starts_with("Unsafe");
    if (!fits || type->isEnumeralType()) refuse("passes " + nameOf(type) + " to " + name);
    texts.push_back(printable(given));
  }
  return {.text = unhidden(name, "MetalCompute") + "(" + join(texts) + ")", .discardable = true};
}

std::optional<Code> Writer::math(const Call& call) {
  const QualType type = call.whole->getType();
  std::string name = call.name();
  if (isa<CXXMethodDecl>(call.callee) || !type->isArithmeticType() || call.arguments.empty())
    return std::nullopt;
  const Expr* first = call.arguments[0];
  const QualType given = first->getType();
  const auto as = [&](const Expr* argument, QualType wanted) {
    if (const auto* whole = dyn_cast<IntegerLiteral>(bare(argument));
        whole && whole->getBeginLoc().isFileID() && !expansion_ && wanted->isFloatingType()) {
      return typed(literal(toString(whole->getValue(), 10, false)), module_.spell(wanted)).text;
    }
    return typed(converted(typedValue(argument), argument->getType(), wanted),
                 module_.spell(wanted))
        .text;
  };
  if (name == "__builtin_expect") return value(first);
  if (name.starts_with("__builtin_")) name.erase(0, 10);
  static const std::map<std::string, std::string> tests = {
      {"isnan", ".isNaN"}, {"isinf", ".isInfinite"}, {"isfinite", ".isFinite"}};
  if (tests.contains(name) && given->isFloatingType()) {
    return converted({typedValue(first).receiver() + tests.at(name)}, context_.BoolTy, type);
  }
  if (isAmong(name, "min max") && call.arguments.size() == 2) {
    const bool cuda = !call.callee->isInStdNamespace();
    if (!type->isFloatingType() || !cuda) {
      // Swift's max differs from C++'s in which of two zeros it picks.
      const std::string function = type->isFloatingType() && name == "max"
                                       ? unhidden("larger", "MetalCompute")
                                       : unhidden(name, "Swift");
      const std::string a = as(first, type);
      return Code{.text = function + "(" + a + ", " + as(call.arguments[1], type) + ")",
                  .weight = 1};
    }
    name.insert(0, "f");
  }
  if (name == "abs" && !type->isFloatingType())
    return applied(unhidden(name, "Swift"), typedValue(first));
  if (name == "abs") name = "fabs";
  if (!isMathFunction(name)) name.pop_back();
  if (!isMathFunction(name) ||
      (name.size() < call.name().size() && !call.name().ends_with(name + "f") &&
       !call.name().ends_with(name))) {
    return std::nullopt;
  }
  const QualType real = type->isFloatingType()    ? type
                        : given->isFloatingType() ? given
                                                  : context_.DoubleTy;
  std::vector<std::string> texts;
  texts.reserve(call.arguments.size());
  for (const Expr* argument : call.arguments) {
    texts.push_back(as(argument, name == "ldexp" && argument != first ? context_.IntTy : real));
  }
  if (module_.spell(real) == "Float") name += "f";
  return Code{unhidden(name, "MetalCompute") + "(" + join(texts) + ")"};
}

}  // namespace smelt::translate::swift
