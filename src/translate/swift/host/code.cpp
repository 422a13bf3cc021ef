#include "translate/swift/host/code.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace smelt::translate::swift {
namespace {

constexpr size_t lineWidth = 100;

constexpr std::string_view keywords =
    "_ Any AnyObject Protocol Self Type any as associatedtype async await borrowing consume "
    "consuming defer deinit discard each extension fallthrough fileprivate func guard import in "
    "init inout internal is let nil precedencegroup protocol repeat rethrows self some subscript "
    "super throws typealias unsafe var where yield";

/// What translated code names without saying from which module.
constexpr std::string_view supportNames =
    "Arguments Array Bool ByteString CChar Cxx CxxException DeviceSymbol Double Duplicable "
    "Equatable Error FixedArray Float Format GPU GPUEvent GPUStream Int Int16 Int32 Int64 Int8 "
    "Kernel Kernels Launch MemoryLayout MetalCompute Never OpaquePointer Optional Path Shaders "
    "Size Status Stored String Swift Symbols Temporaries TextStream UInt UInt16 UInt32 UInt64 "
    "UInt8 UniquePointer UnsafeBufferPointer UnsafeMutablePointer UnsafeMutableRawPointer "
    "UnsafePointer UnsafeRawPointer Vector Void asciiCode assigning cString checkLayout "
    "checkLayouts fatalError persistent postIncrement preIncrement programMain rawPointer "
    "reinterpret sizeOf zeroed Algorithm Extent CompiledKernel GPUError CxxOriginal randomNumber "
    "seedRandomNumbers clockTicks Program";

Binding bindingOf(const std::string& operation) {
  if (isAmong(operation, "<< >>")) return Binding::Shift;
  if (isAmong(operation, "* / % & &*")) return Binding::Multiplicative;
  if (isAmong(operation, "+ - | ^ &+ &-")) return Binding::Additive;
  if (operation == "&&") return Binding::And;
  return operation == "||" ? Binding::Or : Binding::Comparison;
}

Binding tighter(Binding binding) { return static_cast<Binding>(static_cast<int>(binding) + 1); }

/// Where a line is best broken: outside strings, in as few brackets as can be, and late.
size_t breakIn(std::string_view line) {
  const size_t start = line.find_first_not_of(' ');
  size_t best = 0;
  int bestCost = 0;
  int depth = 0;
  bool quoted = false;
  for (size_t i = start; i + 1 < line.size() && (i < lineWidth || best == 0); ++i) {
    const char c = line[i];
    if (quoted) {
      i += c == '\\';
      quoted = c != '"';
      continue;
    }
    const std::string_view rest = line.substr(i + 1);
    if (c == '/' && rest[0] == '/') return i < lineWidth ? 0 : best;
    quoted = c == '"';
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    const bool beforeOperator =
        c == ' ' && isAmong(rest.substr(0, rest.find(' ')), "&& || ? : + - &+ * ->");
    const bool afterComma = c == ' ' && line[i - 1] == ',';
    const bool opens = c == '(' && i > start && llvm::isAlnum(line[i - 1]) && rest[0] != ')';
    if (!beforeOperator && !afterComma && !opens) continue;
    const bool multiplies = beforeOperator && rest[0] == '*';
    const int cost =
        4 * depth + (opens ? 3 : beforeOperator + multiplies + (i < start + 30 ? 4 : 0));
    if (best == 0 || cost <= bestCost) {
      best = i + opens;
      bestCost = cost;
    }
  }
  return best;
}

}  // namespace

std::string Code::within(Binding least) const { return binding < least ? "(" + text + ")" : text; }

std::string Code::receiver() const { return within(Binding::Postfix) + (optional ? "!" : ""); }

void refuse(std::string what) { throw Unsupported{std::move(what)}; }

Code literal(std::string text) {
  const Binding binding = text.starts_with('-') ? Binding::Prefix : Binding::Postfix;
  return {.text = std::move(text), .binding = binding, .untyped = true};
}

Code infix(const Code& left, const std::string& operation, const Code& right) {
  const Binding binding = bindingOf(operation);
  const bool chains = binding != Binding::Comparison && binding != Binding::Shift;
  // Swift ranks the operations on bits unlike C, so a reader is not left to work them out.
  const bool onBits = isAmong(operation, "& | ^");
  const auto side = [&](const Code& operand, bool first) {
    if (onBits) return operand.within(Binding::Prefix);
    const bool arithmetic = binding == Binding::Additive || binding == Binding::Multiplicative;
    if (arithmetic && operand.binding == Binding::Shift) return operand.within(Binding::Prefix);
    return operand.within(first && chains ? binding : tighter(binding));
  };
  const bool untyped = left.untyped && (right.untyped || binding == Binding::Shift);
  return {.text = side(left, true) + " " + operation + " " + side(right, false),
          .binding = binding,
          .untyped = untyped && binding > Binding::Comparison,
          .weight = left.weight + right.weight + 1};
}

/// Swift's type checker soon gives up on operators whose two sides differ in type.
Code advanced(const Code& pointer, const std::string& sign, const Code& steps) {
  if (pointer.weight == 0 && steps.weight <= 1) return infix({pointer.receiver()}, sign, steps);
  const Code by = sign == "-" ? prefix(sign, steps) : steps;
  return {.text = pointer.receiver() + ".advanced(by: " + by.text + ")", .weight = 1};
}

Code prefix(const std::string& operation, const Code& operand) {
  return {.text = operation + operand.within(Binding::Postfix),
          .binding = Binding::Prefix,
          .untyped = operand.untyped,
          .weight = operand.weight + 1};
}

Code ternary(const Code& condition, const Code& yes, const Code& no) {
  return {.text = condition.within(Binding::Or) + " ? " + yes.within(Binding::Or) + " : " + no.text,
          .binding = Binding::Ternary,
          .untyped = yes.untyped && no.untyped,
          .weight = yes.weight + no.weight + 1};
}

Code applied(const std::string& function, const Code& argument) {
  return {.text = function + "(" + argument.text + ")", .weight = argument.weight + 1};
}

Code annotated(const Code& code, const std::string& type) {
  const bool pointer = type.ends_with('!');
  const std::string written = pointer ? type.substr(0, type.size() - 1) + "?" : type;
  return {.text = "(" + code.within(Binding::Additive) + " as " + written + ")",
          .optional = pointer};
}

Code typed(const Code& code, const std::string& type) {
  if (!code.untyped) return code;
  if (code.weight == 0 && code.text.starts_with('"')) return {"cString(" + code.text + ")"};
  const bool number = code.weight == 0 && llvm::isDigit(code.text[code.text.starts_with('-')]);
  return number ? Code{type + "(" + code.text + ")"} : annotated(code, type);
}

Code stringLiteral(std::string_view bytes) {
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(bytes.data());
  if (!llvm::isLegalUTF8String(&begin, begin + bytes.size())) {
    std::vector<std::string> numbers;
    for (const unsigned char byte : bytes) numbers.push_back("0x" + llvm::utohexstr(byte, true));
    return {"cString(bytes: [" + join(numbers) + "])"};
  }
  constexpr std::string_view special{"\"\\\n\r\t\0", 6};
  std::string text = "\"";
  for (const char c : bytes) {
    if (const size_t index = special.find(c); index != std::string_view::npos) {
      text += {'\\', "\"\\nrt0"[index]};
    } else if (llvm::isASCII(c) && !llvm::isPrint(c)) {
      text += "\\u{" + llvm::utohexstr(c) + "}";
    } else {
      text += c;
    }
  }
  return literal(text + "\"");
}

Code floatLiteral(double value, bool single) {
  if (!std::isfinite(value)) {
    const std::string type = single ? "Float" : "Double";
    const Code size = {type + (std::isnan(value) ? ".nan" : ".infinity")};
    return std::signbit(value) ? prefix("-", size) : size;
  }
  std::array<char, 32> digits{};
  char* const first = digits.data();
  char* const last = first + digits.size();
  std::string text(first, single ? std::to_chars(first, last, static_cast<float>(value)).ptr
                                 : std::to_chars(first, last, value).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return literal(text);
}

std::string identifier(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '$', '_');
  return isAmong(result, keywords) || isAmong(result, supportNames) ? result + "_" : result;
}

std::string wordsOf(std::string_view text) {
  std::string words;
  for (const char c : text) {
    if (llvm::isAlnum(c)) {
      words += c;
    } else if (!words.empty() && words.back() != '_') {
      words += '_';
    }
  }
  if (words.ends_with('_')) words.pop_back();
  return words;
}

std::string unusedName(const std::string& name, const std::set<std::string>& taken) {
  const std::string stem = llvm::isDigit(name.back()) ? name + "_" : name;
  std::string result = name;
  for (int number = 2; taken.contains(result); ++number) result = stem + std::to_string(number);
  return result;
}

std::string swiftFileFor(const std::string& source) {
  const std::string words = llvm::StringRef(wordsOf(llvm::sys::path::stem(source))).lower();
  std::string name = llvm::convertToCamelFromSnakeCase(words, true);
  // A file called main would be top-level code.
  if (name.empty() || name == "Main") name += "Program";
  return name + ".swift";
}

bool isAmong(std::string_view word, std::string_view words) {
  return llvm::is_contained(llvm::split(words, ' '), llvm::StringRef(word));
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

bool hasStatement(const std::string& lines) {
  return llvm::any_of(llvm::split(lines, '\n'), [](llvm::StringRef line) {
    return !line.trim().empty() && !line.trim().starts_with("//");
  });
}

std::string indent(const std::string& lines) {
  std::string result;
  for (const char c : lines) {
    if (c != '\n' && (result.empty() || result.back() == '\n')) result += "    ";
    result += c;
  }
  return result;
}

std::string braces(const std::string& head, const std::string& lines) {
  const llvm::StringRef body = llvm::StringRef(lines).trim('\n');
  if (body.empty()) return head + " {}\n";
  const bool jumps = body.starts_with("return") || body == "break" || body == "continue";
  if (jumps && !body.contains('\n') && !body.contains("//") && head.size() + body.size() < 80) {
    return head + " { " + body.str() + " }\n";
  }
  return head + " {\n" + indent(body.str()) + "\n}\n";
}

std::string wrapLines(const std::string& text) {
  std::string result;
  for (const llvm::StringRef whole : llvm::split(llvm::StringRef(text).rtrim('\n'), '\n')) {
    std::string line = whole.str();
    const std::string margin(whole.size() - whole.ltrim(' ').size() + 4, ' ');
    while (line.size() > lineWidth) {
      const size_t at = breakIn(line);
      if (at <= margin.size()) break;
      result.append(line, 0, at).push_back('\n');
      line.replace(0, at + (line[at] == ' '), margin);
    }
    result += line + "\n";
  }
  return result;
}

std::string fixedArrayName(uint64_t count) { return "FixedArray" + std::to_string(count); }

std::string fixedArrayDeclaration(uint64_t count, const std::string& access) {
  return "/// A C array of " + std::to_string(count) + " elements, within a struct.\n" +
         braces(access + "struct " + fixedArrayName(count) + "<Element>: FixedArray",
                access + "var storage: " + tupleOf("Element", count));
}

std::string tupleOf(const std::string& element, uint64_t count) {
  return count == 1 ? element : "(" + join(std::vector(count, element)) + ")";
}

}  // namespace smelt::translate::swift
