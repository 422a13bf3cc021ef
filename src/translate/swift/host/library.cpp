// The C++ standard library, as calls of its counterparts in support/MetalCompute/Language.
#include "translate/swift/host/writer.h"

namespace smelt::translate::swift {

using namespace clang;

namespace {

/// A function of the library. `shape` has a letter for each argument that is not left to its
/// default: n, an integer; t, text; i, an iterator or pointer; l, a list in braces; o, an object of
/// the same class; m, one that is moved; f, a lambda; ?, anything.
///
/// In `swift` and `address`, $s is the object, $w the object as something to assign to, $T the type
/// of the result, $D a default element, and $A and $L the start and length of a std::array.
/// The others take the number of an argument:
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
    {"string", "init", "in", "$T($v0, count: $i1)"},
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
    {"vector", "emplace_back", "?", "$P$s.append($=0)"},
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

    {"array", "operator[]", "n", "$s[$x0]", "$A.advanced(by: $i0)"},
    {"array", "data begin cbegin", "", "$A"},
    {"array", "end cend", "", "$A.advanced(by: $L)"},
    {"array", "size", "", "UInt($L)"},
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

const Entry* entryFor(const Call& call) {
  const std::string owner = call.owner();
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
  if (expression->isXValue())
    return {module_.spell(type) + "(moving: " + value(expression).text + ")"};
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
      const auto takesElement = [&](const ParmVarDecl* one) {
        return module_.spell(one->getType()) == element;
      };
      const std::string result = lambda.getNumParams() == 0 ? element : "Bool";
      if (!llvm::all_of(lambda.parameters(), takesElement) ||
          module_.spell(lambda.getReturnType()) != result)
        break;
      module_.spell(type);
      return name.text;
    }
    default:
      return cudaPlaceholder(kind, argument, call);
  }
  refuse("has " + call.name() + " convert its elements");
}

/// Besides the placeholders, $! says that the call may throw, and others say what the elements
/// must be: $C, possible to copy; $P, plain and of one type; $N, numbers.
Code Writer::fill(std::string_view pattern, const Call& call) {
  // The object comes first and the arguments in order, whatever the order in Swift.
  std::string self;
  if (call.object && call.object->getType()->isPointerType()) {
    self = dereference(value(call.object), call.objectType()).receiver();
  } else if (call.object) {
    self = pattern.find("$w") == std::string_view::npos ? typedValue(call.object).receiver()
                                                        : target(call.object).text;
  }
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
    } else if (kind == 'A') {
      text += elementsAt(call.object).text;
    } else if (kind == 'L') {
      text += std::to_string(elementCount(arrayIn(call.objectType())));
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
      const bool number =
          element->isArithmeticType() && element->isBuiltinType() && !element->isBooleanType();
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

/// A function that has no counterpart here is called across the bridge, if it is a simple one.
Code Writer::foreignCall(const Call& call) {
  const FunctionDecl& callee = module_.catalog.definitionOf(*call.callee);
  const bool isSimple = isa<CXXMethodDecl>(callee) ||
                        (!callee.isTemplateInstantiation() && !callee.isOverloadedOperator());
  const bool needsFrame = callee.hasAttr<ReturnsTwiceAttr>() ||
                          isAmong(call.name(), "alloca longjmp") ||
                          call.name().starts_with("__builtin");
  bool crosses = isSimple && !needsFrame && !callee.getReturnType()->isReferenceType() &&
                 libraryClass(call.object ? call.objectType() : call.whole->getType()) != "array";
  try {
    module_.crossing(callee);
  } catch (const Unsupported&) {
    crosses = false;
  }
  if (!crosses) refuse("calls " + nameOf(callee));
  return userCall(call);
}

Code Writer::libraryCall(const Call& whole, bool wantsAddress) {
  Call call = whole;
  while (!call.arguments.empty() && isa<CXXDefaultArgExpr>(call.arguments.back()))
    call.arguments.pop_back();
  const std::string name = call.name();
  const QualType type = call.whole->getType();
  if (!call.object && call.arguments.size() == 1 && isAmong(name, "move forward")) {
    return wantsAddress ? address(call.arguments[0]) : value(call.arguments[0]);
  }
  if (!wantsAddress) {
    if (std::optional<Code> special = specialCall(call)) return *special;
  }
  const Entry* entry = entryFor(call);
  if (!entry && wantsAddress) refuse("needs the address of what " + name + " returns");
  if (!entry) return foreignCall(whole);
  if (wantsAddress && entry->address.empty())
    refuse("needs the address of what " + name + " returns");
  if (name == "data" && isObject(elementOf(call)))
    refuse("has an array of " + nameOf(elementOf(call)));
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
  // A pointer to an object is the reference itself.
  if (name == "operator->" && isObject(pointee(type))) code.text += ".pointee";
  code.optional =
      !wantsAddress && call.whole->isGLValue() && type->isPointerType() && handleName(type).empty();
  code.discardable = isAmong(name,
                             "operator= assign operator+= append flush write precision erase copy "
                             "fill_n create_directories");
  return code;
}

}  // namespace smelt::translate::swift
