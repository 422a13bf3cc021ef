// The C++ standard library, as calls of its counterparts in support/MetalCompute/Language.
#include <numeric>

#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// A function of the library. `shape` has a letter for each argument that is not left to its
/// default: n, an integer; t, text; i, an iterator or pointer; l, a list in braces; o, an object of
/// the same class; m, one that is moved; f, a lambda; ?, anything.
///
/// In `swift` and `address`, $s is the object, $w the object as something to assign to, $T the type
/// of the result, and $D a default element. The others take the number of an argument:
///   $v  its value          $t  the same, with its type settled     $p  the same, before a dot
///   $i  as an Int          $x  as a subscript                      $e  as an element to keep
///   $l  as a closure       $c  as C takes it                       $f  as CUDA's flags
///   $r  as a raw pointer   $b  the same, which is only borrowed    $a  as a void**
///   $o  as inout, of what it points to     $y  as a device variable     $k  as a kernel
struct Entry {
  std::string_view classes;
  std::string_view names;
  std::string_view shape;
  std::string_view swift;
  std::string_view address = {};
};

// clang-format off
constexpr Entry entries[] = {
    {"vector string path", "init", "", "$T()"},
    {"vector unique_ptr", "init", "m", "$T(moving: $v0)"},
    {"vector", "init", "o", "$C$p0.duplicate()"},
    {"string path", "init", "t", "$T($v0)"},
    {"string", "init", "tn", "$T($v0, count: $i1)"},
    {"vector", "init", "n", "$T(repeating: $D, count: $i0)"},
    {"vector string", "init", "n?", "$C$T(repeating: $v1, count: $i0)"},
    {"vector string", "init", "l", "$C$T($v0)"},
    {"vector string", "init", "ii", "$T(from: $t0, to: $t1)"},
    {"vector unique_ptr", "operator=", "m", "$s.assign(moving: $v0)"},
    {"vector", "operator=", "o", "$C$s.assign($v0)"},
    {"string path", "operator= assign", "t", "$s.assign($T($v0))"},
    {"vector string", "operator= assign", "l", "$C$s.assign($T($v0))"},
    {"vector", "assign", "n?", "$C$s.assign(.init(repeating: $v1, count: $i0))"},
    {"vector string", "size length", "", "UInt($s.count)"},
    {"vector string path", "empty", "", "$s.isEmpty"},
    {"vector string", "operator[]", "n", "$s[$x0]", "$s.start.advanced(by: $i0)"},
    {"vector string", "at", "n", "$!$s.checked($i0).pointee", "$!$s.checked($i0)"},
    {"vector string", "front", "", "$s[0]", "$s.start"},
    {"vector string", "back", "", "$s.back", "$s.end.predecessor()"},
    {"string path", "c_str data", "", "$s.cString"},
    {"vector string", "data begin cbegin", "", "$s.start"},
    {"vector string", "end cend", "", "$s.end"},
    {"vector string", "push_back", "?", "$s.append($e0)"},
    {"vector string", "pop_back", "", "$s.removeLast()"},
    {"vector string", "clear", "", "$s.removeAll()"},
    {"vector string", "reserve", "n", "$s.reserveCapacity($i0)"},
    {"vector string", "resize", "n", "$s.resize($i0, with: $D)"},
    {"vector string", "resize", "n?", "$C$s.resize($i0, with: $v1)"},
    {"vector string unique_ptr", "swap", "?", "$s.swapContents(with: $v0)"},
    {"vector", "erase", "i", "$s.remove(at: $v0)"},
    {"vector", "erase", "ii", "$s.remove(from: $v0, to: $v1)"},
    {"string", "operator+= append", "t", "$s.append(text: $v0)"},
    {"string", "operator+= append", "l", "$s.append(text: ByteString($v0))"},
    {"string", "substr", "n", "$!$s.substring(from: $v0)"},
    {"string", "substr", "nn", "$!$s.substring(from: $v0, count: $v1)"},
    {"string", "find", "t", "$s.find($v0)"},
    {"string", "find", "tn", "$s.find($v0, from: $v1)"},
    {"path", "string conversion", "", "$s.duplicate()"},
    {"", "operator+", "tt", "ByteString($v0, $v1)"},
    {"", "operator/", "tt", "$p0.appending(component: $v1)"},
    {"", "create_directories", "t", "$!Path.createDirectories($v0)"},
    {"", "to_string", "?", "ByteString(number: $t0)"},
    {"", "stoi", "t", "$!$p0.parsed(as: Int32.self, by: \"stoi\")"},
    {"", "stol", "t", "$!$p0.parsed(as: Int.self, by: \"stol\")"},

    {"ostream", "init", "", "TextStream()"},
    {"ostream", "str", "", "$s.text.duplicate()"},
    {"ostream", "flush", "", "$s.flush()"},
    {"ostream", "close", "", "$s.close()"},
    {"ostream", "is_open", "", "$s.isOpen"},
    {"ostream", "good conversion", "", "$s.isGood"},
    {"ostream", "fail operator!", "", "$s.hasFailed"},
    {"ostream", "precision", "n", "$s.setPrecision($i0)"},
    {"ostream", "write", "tn", "$s.write(bytes: $t0, count: $i1)"},

    {"optional", "init", "", "$T.none"},
    {"optional", "has_value conversion", "", "($s != nil)"},
    {"optional", "operator*", "", "$s!"},
    {"unique_ptr", "get operator->", "", "$s.pointer"},
    {"unique_ptr", "conversion", "", "($s.pointer != nil)"},
    {"unique_ptr", "operator[]", "n", "$s.pointer[$x0]", "$s.pointer.advanced(by: $i0)"},
    {"unique_ptr", "operator*", "", "$s.pointer.pointee", "$s.pointer"},
    {"unique_ptr", "reset", "", "$s.reset(nil)"},
    {"unique_ptr", "reset", "?", "$s.reset($v0)"},
    {"iterator", "operator*", "", "$s.pointee", "$s"},
    {"iterator", "operator->", "", "$s"},
    {"iterator", "operator[]", "n", "$s[$x0]", "$s.advanced(by: $i0)"},
    {"iterator", "operator+", "n", "$s.advanced(by: $i0)"},
    {"iterator", "operator-", "n", "$s.advanced(by: 0 - ($i0))"},
    {"iterator", "operator++", "", "preIncrement(&$w)"},
    {"iterator", "operator++", "n", "postIncrement(&$w)"},
    {"iterator", "init", "i", "$p0"},
    {"duration", "count", "", "$s"},
    {"time_point", "time_since_epoch", "", "$s"},
    {"duration time_point", "init", "", "$T(0)"},

    {"", "rand", "", "randomNumber()"},
    {"", "srand", "n", "seedRandomNumbers($v0)"},
    {"", "distance", "ii", "$p0.distance(to: $v1)"},
    {"", "clamp", "???", "$NAlgorithm.clamp($t0, $t1, $t2)"},
    {"", "min", "l", "$NAlgorithm.least($v0 as [$T])"},
    {"", "max", "l", "$NAlgorithm.greatest($v0 as [$T])"},
    {"", "sort stable_sort", "ii", "$NAlgorithm.sort($t0, $t1)"},
    {"", "stable_sort", "iif", "$PAlgorithm.sort($t0, $t1, by: $l2)"},
    {"", "reverse", "ii", "$PAlgorithm.reverse($t0, $t1)"},
    {"", "fill", "ii?", "$PAlgorithm.fill($t0, $t1, with: $=2)"},
    {"", "fill_n", "in?", "$PAlgorithm.fill($t0, count: $i1, with: $=2)"},
    {"", "copy", "iii", "$PAlgorithm.copy($t0, $t1, to: $t2)"},
    {"", "equal", "iii", "$NAlgorithm.equal($t0, $t1, $t2)"},
    {"", "min_element", "ii", "$NAlgorithm.leastElement($t0, $t1)"},
    {"", "max_element", "ii", "$NAlgorithm.greatestElement($t0, $t1)"},
    {"", "generate", "iif", "$PAlgorithm.generate($t0, $t1, with: $l2)"},
    {"", "count_if", "iif", "$PAlgorithm.count($t0, $t1, where: $l2)"},
    {"", "all_of", "iif", "$PAlgorithm.all($t0, $t1, satisfy: $l2)"},
    {"", "any_of", "iif", "$PAlgorithm.any($t0, $t1, satisfies: $l2)"},
};
// clang-format on

bool isText(QualType type) {
  if (type->isPointerType()) type = pointee(type);
  return type->isSpecificBuiltinType(BuiltinType::Char_S) ||
         innermost(type)->isSpecificBuiltinType(BuiltinType::Char_S) ||
         isAmong(libraryClass(type), "string path");
}

bool hasShape(const Expr& argument, char letter, const std::string& owner) {
  const QualType type = argument.getType();
  const CXXRecordDecl* record = type->getAsCXXRecordDecl();
  switch (letter) {
    case 'n':
      return type->isIntegerType() && !type->isSpecificBuiltinType(BuiltinType::Char_S);
    case 't':
      return isText(type);
    case 'i':
      return !pointee(type).isNull();
    case 'l':
      return isa<CXXStdInitializerListExpr>(bare(&argument));
    case 'o':
      return libraryClass(type) == owner;
    case 'm':
      return libraryClass(type) == owner && argument.isXValue() && !type.isConstQualified();
    case 'f':
      return record && record->isLambda();
    default:
      return true;
  }
}

std::string classOf(const Call& call) {
  const auto* method = dyn_cast<CXXMethodDecl>(call.callee);
  if (!method) return "";
  const std::string name = libraryClass(call.object ? call.objectType() : call.whole->getType());
  return name.empty() ? "?" : name;
}

const Entry* entryFor(const Call& call) {
  const std::string owner = classOf(call);
  for (const Entry& entry : entries) {
    if (!isAmong(call.name(), entry.names) || entry.shape.size() != call.arguments.size() ||
        !isAmong(owner, entry.classes)) {
      continue;
    }
    const auto matches = [&](const auto& pair) {
      return hasShape(*std::get<0>(pair), std::get<1>(pair), owner);
    };
    if (llvm::all_of(llvm::zip(call.arguments, entry.shape), matches)) return &entry;
  }
  return nullptr;
}

/// What an algorithm or a container works on.
QualType elementOf(const Call& call) {
  if (isa<CXXMethodDecl>(call.callee)) {
    return typeArgument(call.object ? call.objectType() : call.whole->getType());
  }
  const QualType first = pointee(call.arguments[0]->getType());
  return first.isNull() ? call.whole->getType() : first;
}

bool isTime(QualType type) { return isAmong(libraryClass(type), "duration time_point"); }

}  // namespace


void Writer::requireDuplicable(QualType type) {
  if (!isObject(type) || isAmong(libraryClass(type), "string path")) return;
  if (libraryClass(type) != "vector") refuse("has the library copy a " + nameOf(type));
  requireDuplicable(typeArgument(type));
}

Code Writer::owned(const Expr* expression) {
  const QualType type = expression->getType();
  const Saved keeps(keepsTemporaries_, false);
  if (!isObject(type) || isTemporary(expression)) return value(expression);
  requireDuplicable(type);
  if (expression->isXValue()) return {module_.spell(type) + "(moving: " + value(expression).text + ")"};
  return {value(expression).receiver() + ".duplicate()"};
}

std::string Writer::placeholder(char kind, size_t position, const Call& call) {
  const Expr* argument = call.arguments[position];
  const QualType type = argument->getType();
  switch (kind) {
    case 'v':
      return value(argument).text;
    case 't':
      return typedValue(argument).text;
    case 'p':
      return typedValue(argument).receiver();
    case 'i':
      return asInt(argument).text;
    case 'x':
      return index(argument).text;
    case 'e':
      return owned(argument).text;
    case 'c':
      return cArgument(call, position);
    case 'r':
      return rawArgument(argument);
    case 'b':
      if (std::optional<std::string> borrowed = lent(call, argument)) return *borrowed;
      return rawArgument(argument);
    case 'a':
      return "reinterpret(" + rawArgument(argument) + ", as: UnsafeMutableRawPointer?.self)";
    case '=':
      if (!type->isArithmeticType() && module_.spell(type) != module_.spell(elementOf(call))) break;
      return converted(value(argument), type, elementOf(call)).text;
    case 'l': {
      const Code name = closure(argument, "");
      const CXXMethodDecl& lambda = *type->getAsCXXRecordDecl()->getLambdaCallOperator();
      const std::string element = module_.spell(elementOf(call));
      const auto takesElement = [&](const ParmVarDecl* one) { return module_.spell(one->getType()) == element; };
      const std::string result = lambda.getNumParams() == 0 ? element : "Bool";
      if (!llvm::all_of(lambda.parameters(), takesElement) || module_.spell(lambda.getReturnType()) != result) break;
      module_.spell(type);
      return name.text;
    }
    default:
      return cudaPlaceholder(kind, argument, call);
  }
  refuse("has " + call.name() + " convert its elements");
}

std::string Writer::cudaPlaceholder(char kind, const Expr* argument, const Call& call) {
  const Expr* plain = uncast(argument);
  if (kind == 'k') return "Kernels." + module_.launcherOf(plain).name + "Kernel.handle";
  if (kind == 'y') {
    const VarDecl* named = variableIn(plain);
    const auto symbol = named && isOnDevice(*named) && (plain->isGLValue() || named->getType()->isArrayType())
                            ? module_.symbols.find(module_.catalog.keyOf(*named))
                            : module_.symbols.end();
    if (symbol == module_.symbols.end()) refuse("gives " + call.name() + " a symbol that is not a variable's name");
    return "Symbols." + symbol->second.name;
  }
  if (kind == 'f') {
    const Interval flags = boundsOf(argument);
    const bool forStream = call.name().starts_with("cudaStream");
    if (flags.high == 0) return "[]";
    if (flags.low == 1 && flags.high == 1) return forStream ? ".nonBlocking" : ".blockingSync";
    if (flags.low == 2 && flags.high == 2 && !forStream) return ".disableTiming";
    return ".init(rawValue: " + value(argument).text + ")";
  }
  const QualType written = pointee(plain->getType());
  const bool allocates = call.name().starts_with("cudaMalloc");
  if (allocates ? written.isNull() || !module_.spell(written).starts_with("Unsafe") : plain != bare(argument)) {
    refuse("gives " + call.name() + " a " + nameOf(plain->getType()));
  }
  module_.requireExact(written);
  const Expr* lvalue = addressed(plain);
  return "&" + (lvalue ? target(lvalue) : dereference(typedValue(plain), written)).text;
}

/// Besides the placeholders, $! says that the call may throw, and others say what the elements
/// must be: $C, possible to copy; $P, plain and of one type; $N, numbers.
Code Writer::fill(std::string_view pattern, const Call& call) {
  // The object comes first and the arguments in order, whatever the order in Swift.
  std::string self;
  if (pattern.find("$w") != std::string_view::npos) self = target(call.object).text;
  else if (call.object) self = typedValue(call.object).receiver();
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      text += pattern[i];
      continue;
    }
    const char kind = pattern[++i];
    if (kind == 's' || kind == 'w') {
      text += self;
    } else if (kind == 'T') {
      text += module_.spell(call.whole->getType());
    } else if (kind == 'D') {
      text += defaultValue(elementOf(call)).text;
    } else if (kind == '!') {
      noteThrow();
    } else if (kind == 'C') {
      requireDuplicable(elementOf(call));
    } else if (kind == 'P' || kind == 'N') {
      const QualType element = elementOf(call);
      const auto differs = [&](const Expr* argument) {
        const QualType other = pointee(argument->getType());
        return !other.isNull() && module_.spell(other) != module_.spell(element);
      };
      const bool number = element->isArithmeticType() && element->isBuiltinType() && !element->isBooleanType();
      if (isObject(element) || element->isArrayType() || (kind == 'N' && !number) ||
          llvm::any_of(call.arguments, differs)) {
        refuse("calls std::" + call.name() + " for " + nameOf(element));
      }
    } else {
      text += placeholder(kind, pattern[++i] - '0', call);
    }
  }
  return {text};
}

Code Writer::libraryCall(const Call& whole, bool wantsAddress) {
  Call call = whole;
  while (!call.arguments.empty() && isa<CXXDefaultArgExpr>(call.arguments.back())) call.arguments.pop_back();
  const std::string name = call.name();
  const QualType type = call.whole->getType();
  if (!call.object && call.arguments.size() == 1 && isAmong(name, "move forward")) {
    return wantsAddress ? address(call.arguments[0]) : value(call.arguments[0]);
  }
  if (!wantsAddress) {
    if (std::optional<Code> special = specialCall(call)) return *special;
  }
  const Entry* entry = entryFor(call);
  if (!entry) refuse("calls " + nameOf(*call.callee));
  if (wantsAddress && entry->address.empty()) refuse("needs the address of what " + name + " returns");
  if (name == "data" && isObject(elementOf(call))) refuse("has an array of " + nameOf(elementOf(call)));
  if (name == "init" && entry->shape == "ii") {
    const QualType from = pointee(call.arguments[0]->getType());
    const QualType to = elementOf(call);
    const bool texts = libraryClass(to) == "string" && from->isPointerType();
    if (!texts && (isObject(to) || module_.spell(from) != module_.spell(to))) {
      refuse("makes a vector of " + nameOf(to) + " from " + nameOf(from));
    }
  }
  if (entry->shape == "n?" && name != "resize" && call.arguments[1]->HasSideEffects(context_) &&
      !isInvariant(call.arguments[0], module_.catalog.effectsOf(call.arguments[1]))) {
    refuse("fills a vector with a value that changes its size");
  }
  Code code = fill(wantsAddress ? entry->address : entry->swift, call);
  code.optional = !wantsAddress && call.whole->isGLValue() && type->isPointerType() && handleName(type).empty();
  code.discardable = isAmong(name, "operator= assign operator+= append flush write precision erase copy fill_n create_directories");
  return code;
}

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
  if (source->isFloatingType() && (common != result || context_.getFloatingTypeOrder(source, result) > 0)) {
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
    return Code{.text = place + " " + name.substr(8) + " " + value(call.arguments[0]).text, .discardable = true};
  }
  return std::nullopt;
}

std::string Writer::streamItem(const Expr* item) {
  const Expr* inner = bare(item)->IgnoreParenImpCasts();
  const QualType type = item->getType();
  if (const auto* named = dyn_cast<DeclRefExpr>(inner); named && isa<FunctionDecl>(named->getDecl())) {
    const std::string name = named->getDecl()->getNameAsString();
    if (isUsers(*named->getDecl()) || !isManipulator(name)) refuse("gives a stream " + name);
    return "Format." + name;
  }
  if (const auto* copy = dyn_cast<CXXConstructExpr>(inner); copy && copy->isElidable()) return streamItem(copy->getArg(0));
  if (const std::optional<Call> call = asCall(*inner);
      call && !isUsers(*call->callee) && isAmong(call->name(), "setw setprecision setfill")) {
    return "Format." + call->name() + "(" + value(call->arguments[0]).text + ")";
  }
  const bool known = (type->isArithmeticType() && type->isBuiltinType()) || (isText(type) && libraryClass(type) != "path");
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
  return {"CxxException(." + kind + ", " + (what.text.starts_with('"') ? what.text : "String(text: " + what.text + ")") + ")"};
}

Code Writer::uniquePointer(const Call& call) {
  const QualType type = call.whole->getType();
  const QualType deleter = typeArgument(type, 1);
  std::string body = unhidden("free", "MetalCompute") + "($0)";
  if (libraryClass(deleter) != "default_delete") {
    // Swift chooses when an object dies, which must not show.
    const auto frees = [](const NamedDecl* use) { return isAmong(use->getNameAsString(), "cudaFree cudaFreeHost free"); };
    const CXXRecordDecl* record = deleter->getAsCXXRecordDecl();
    const FunctionDecl* chosen = nullptr;
    if (record && record->isEmpty() && record->isTrivial() && !record->isLambda()) {
      for (const CXXMethodDecl* method : record->methods()) {
        if (method->getOverloadedOperator() == OO_Call && method->hasBody()) chosen = &module_.catalog.definitionOf(*method);
      }
    }
    if (!chosen || !llvm::all_of(module_.catalog.usesOf(*chosen), frees) || !cast<CXXMethodDecl>(chosen)->isConst()) {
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
  const std::string owner = classOf(call);
  const QualType type = call.whole->getType();
  const std::vector<const Expr*>& given = call.arguments;
  if (std::optional<Code> time = chrono(call)) return time;
  if (type->isArithmeticType() && !call.object && (given.empty() || name.starts_with("__builtin"))) {
    if (const Code number = constant(*call.whole); !number.text.empty()) return number;
  }
  if (name == "operator<<" && libraryClass(type) == "ostream") return stream(call);
  if (name == "what" && !exceptionKind(call.objectType()).empty() && variableIn(call.object)) {
    return Code{temporaries() + ".keep(ByteString(" + variable(*variableIn(call.object)).text + ".what)).cString"};
  }
  if (name.starts_with("make_") && isFromToolkit(type)) {
    std::vector<std::string> lanes;
    for (const auto [lane, field] : llvm::zip(given, type->getAsRecordDecl()->fields())) {
      if (!field->getType()->isArithmeticType() || isa<TypedefType>(field->getType())) refuse("calls " + name);
      lanes.push_back(field->getNameAsString() + ": " + value(lane).text);
    }
    return Code{module_.spell(type) + "(" + join(lanes) + ")"};
  }
  if (owner == "unique_ptr" && name == "init" && (given.empty() || (given.size() == 1 && !isObject(given[0]->getType())))) {
    return uniquePointer(call);
  }
  if (owner == "ostream" && name == "init" && !given.empty() && type->getAsRecordDecl()->getName() == "basic_ofstream") {
    if (given.size() > 1 && !isAmong(variableIn(given[1]) ? variableIn(given[1])->getName() : "", "binary out trunc")) {
      refuse("opens a file in a mode of its own");
    }
    return Code{"TextStream(file: " + value(given[0]).text + ")"};
  }
  if (owner == "optional" && isAmong(name, "init operator=") && given.size() == 1) {
    const QualType from = given[0]->getType();
    const bool empty = libraryClass(from) == "nullopt_t";
    if (!empty && module_.spell(from) + "?" != module_.spell(type)) return std::nullopt;
    const Code content = empty ? literal("nil") : value(given[0]);
    if (name == "init") return Code{.text = content.text, .binding = content.binding, .untyped = true};
    if (ignored_ == call.whole) return Code{.text = target(call.object).text + " = " + content.text, .discardable = true};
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
  if (libraryClass(type) == "iterator" && libraryClass(right->getType()) == "iterator" && isAmong(sign, "== != < > <= >= -")) {
    const Code a = value(left);
    return infix(a, sign, value(right));
  }
  if (isAmong(sign, "== != < > <= >=") && isText(type) && isText(right->getType()) && libraryClass(type) != "path") {
    const Code a = value(left);
    return infix({"ByteString.compare(" + a.text + ", " + value(right).text + ")"}, sign, literal("0"));
  }
  if (isAmong(sign, "== !=") && libraryClass(type) == "vector" && typeArgument(type)->isArithmeticType()) {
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
  if (ignored_ != call.whole || llvm::any_of(effects, [](const Effects& e) { return !e.isPure() || !e.locals.empty(); })) {
    refuse("swaps with side effects");
  }
  const std::string a = target(left).text;
  const std::string b = target(right).text;
  return Code{"(" + a + ", " + b + ") = (" + b + ", " + a + ")"};
}

void Writer::requireSwappable(QualType type) {
  const CXXRecordDecl& record = *type->getAsCXXRecordDecl();
  if (isAmong(libraryClass(type), "vector string path unique_ptr")) return;
  if (!isUsers(record) || record.hasUserDeclaredCopyConstructor() || record.hasUserDeclaredMoveOperation() ||
      record.hasUserDeclaredCopyAssignment() || record.hasUserDeclaredDestructor()) {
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
  const auto isNumber = [](QualType type) { return type->isBuiltinType() && type->isArithmeticType() && !type->isBooleanType(); };
  if (!isAmong(name, "accumulate iota") || element.isNull() || !isNumber(element) || !isNumber(total)) return std::nullopt;
  QualType common = total;
  if (name == "accumulate" && element->isFloatingType() &&
      (!total->isFloatingType() || context_.getFloatingTypeOrder(element, total) > 0)) {
    common = element;
  }
  const std::string plus = common->isFloatingType() ? "+" : "&+";
  const std::string range = fill("($t0, $t1, from: $t2", call).text;
  if (name == "iota") {
    return Code{"Algorithm.iota" + range + ", next: { $0 " + plus + " 1 }, as: { " + converted({"$0"}, total, element).text + " })"};
  }
  const Code sum = infix(converted({"$0"}, total, common), plus, converted({"$1"}, element, common));
  return Code{"Algorithm.accumulate" + range + ", with: { " + converted(sum, common, total).text + " })"};
}

}  // namespace smelt::translate::swift
