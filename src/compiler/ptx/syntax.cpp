#include "compiler/ptx/syntax.h"

#include <bit>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace smelt::ptx {
namespace {

using llvm::StringRef;
using Kind = Operand::Kind;

constexpr unsigned maxNesting = 256;
constexpr uint64_t maxRegisters = 65536;
constexpr size_t maxNameLength = 1024;

bool isInName(char each) { return llvm::isAlnum(each) || each == '_' || each == '$'; }

/// Undoes LLVM's escapes, and marks each operand with a character that PTX does not use.
std::string unescape(StringRef text) {
  std::string plain;
  while (!text.empty()) {
    if (text.consume_front("${:uid}")) continue;  // Each asm has labels of its own anyway.
    if (text.consume_front("$$")) {
      plain += '$';
    } else if (text.consume_front("${")) {
      plain += "#" + text.take_while(llvm::isDigit).str();
      text = text.split('}').second;
    } else {
      plain += text.front() == '$' ? '#' : text.front();
      text = text.drop_front();
    }
  }
  return plain;
}

class Parser {
 public:
  explicit Parser(StringRef text) : rest_(text) {}

  llvm::Expected<std::vector<Statement>> run() {
    std::vector<Statement> statements;
    for (skipSpace(); !rest_.empty(); skipSpace()) {
      if (!take(";")) statements.push_back(statement());
    }
    if (!problem_.empty()) return llvm::createStringError(problem_);
    return statements;
  }

 private:
  Statement statement() {
    if (take("{")) return {.kind = Statement::Kind::Open};
    if (take("}")) return {.kind = Statement::Kind::Close};
    Statement result;
    if (take("@")) result.guard = primary();
    const bool isDirective = take(".");
    result.name = name();
    if (!isDirective && take(":")) return {.kind = Statement::Kind::Label, .name = result.name};
    while (take(".")) result.modifiers.push_back(modifier());
    if (isDirective) return directive(std::move(result));
    if (!atEnd()) result.operands = list();
    if (!atEnd()) fail("a semicolon");
    return result;
  }

  Statement directive(Statement result) {
    if (result.name != "reg") {
      // It is judged with the instructions, which know of none by this name.
      rest_ = rest_.drop_until([](char each) { return each == ';'; });
      return {.name = "." + result.name};
    }
    result.kind = Statement::Kind::Registers;
    do {
      const std::string base = name();
      if (!take("<")) {
        result.operands.push_back({.kind = Kind::Name, .name = base});
        continue;
      }
      const uint64_t count = number().number;
      if (count > maxRegisters - registers_) {
        stop("an asm may declare at most " + std::to_string(maxRegisters) + " registers in ranges");
        break;
      }
      registers_ += count;
      for (uint64_t i = 0; i < count; ++i)
        result.operands.push_back({.kind = Kind::Name, .name = base + std::to_string(i)});
      expect(">");
    } while (take(","));
    return result;
  }

  std::vector<Operand> list() {
    std::vector<Operand> operands;
    do {
      operands.push_back(operand());
    } while (take(","));
    return operands;
  }

  Operand operand() {
    if (take("[")) return address();
    Operand first;
    if (take("{")) {
      const auto level = nest();
      first = {.kind = Kind::Vector, .parts = list()};
      expect("}");
    } else {
      first = constantExpression();
    }
    return take("|") ? Operand{.kind = Kind::Pair, .parts = {first, primary()}} : first;
  }

  Operand address() {
    Operand sum = {.kind = Kind::Address};
    do {
      sum.parts.push_back(constantExpression(1));
    } while (take("+") || (rest_.starts_with("-")));
    expect("]");
    return sum;
  }

  /// Folds C's operators on integers, from those of `level` upwards. Anything else stands alone.
  Operand constantExpression(size_t level = 0) {
    constexpr std::array<StringRef, 2> levels[] = {
        {"|", "&"}, {"<<", ">>"}, {"+", "-"}, {"*", "*"}};
    if (level == std::size(levels)) return primary();
    Operand left = constantExpression(level + 1);
    while (left.kind == Kind::Integer) {
      const auto* sign = llvm::find_if(levels[level], [&](StringRef each) { return take(each); });
      if (sign == levels[level].end()) break;
      const auto inner = nest();
      const Operand right = constantExpression(level + (*sign == "|" ? 0 : 1));
      if (right.kind != Kind::Integer) fail("a number");
      left.number = fold(sign->front(), left.number, right.number);
    }
    return left;
  }

  static uint64_t fold(char sign, uint64_t left, uint64_t right) {
    switch (sign) {
      case '|':
        return left | right;
      case '&':
        return left & right;
      case '<':
        return left << (right % 64);
      case '>':
        return left >> (right % 64);
      case '+':
        return left + right;
      case '-':
        return left - right;
      default:
        return left * right;
    }
  }

  Operand primary() {
    const auto level = nest();
    if (take("(")) {
      Operand inner = constantExpression();
      expect(")");
      return inner;
    }
    const char sign = rest_.empty() ? ' ' : rest_.front();
    if (take("!") || take("-") || take("~")) return negate(sign, primary());
    if (llvm::isDigit(sign)) return number();
    Operand result = {.kind = Kind::Name};
    if (take("#")) {
      result.kind = Kind::Argument;
      rest_.consumeInteger(10, result.number);
    } else {
      result.name = name();
    }
    if (rest_.consume_front(".")) result.selector = name();
    if (result.name == "WARP_SZ") return {.kind = Kind::Integer, .number = 32};
    return result.name == "_" ? Operand() : result;
  }

  Operand negate(char sign, Operand value) {
    if (sign == '!' && value.kind != Kind::Integer) {
      value.isNegated = !value.isNegated;
    } else if (sign == '-' && value.kind == Kind::Real) {
      value.real = -value.real;
    } else if (value.kind != Kind::Integer) {
      fail("a number");
    } else if (sign == '!') {
      value.number = value.number == 0 ? 1 : 0;
    } else {
      value.number = sign == '-' ? 0 - value.number : ~value.number;
    }
    return value;
  }

  Operand number() {
    skipSpace();
    StringRef word = rest_.take_while([](char each) { return llvm::isAlnum(each) || each == '.'; });
    const bool isDecimal = word.size() < 2 || word[0] != '0' || !llvm::isAlpha(word[1]);
    if (isDecimal && word.ends_with_insensitive("e")) {  // The exponent has a sign.
      word = rest_.take_front(word.size() + 1 +
                              rest_.substr(word.size() + 1).take_while(llvm::isDigit).size());
    }
    rest_ = rest_.drop_front(word.size());
    Operand result = {.kind = Kind::Real};
    uint64_t bits = 0;
    bool failed = false;
    if (word.consume_front_insensitive("0f")) {
      failed = word.getAsInteger(16, bits);
      result.real = std::bit_cast<float>(static_cast<uint32_t>(bits));
    } else if (word.consume_front_insensitive("0d")) {
      failed = word.getAsInteger(16, bits);
      result.real = std::bit_cast<double>(bits);
    } else if (isDecimal && word.find_first_of(".eE") != StringRef::npos) {
      failed = word.getAsDouble(result.real);
    } else {
      result.kind = Kind::Integer;
      failed = word.rtrim('U').getAsInteger(0, result.number);
    }
    if (failed) fail("a number");
    return result;
  }

  std::string name() {
    skipSpace();
    const size_t prefix = rest_.starts_with("%") ? 1 : 0;
    const StringRef word =
        rest_.take_front(prefix + rest_.drop_front(prefix).take_while(isInName).size());
    rest_ = rest_.drop_front(word.size());
    if (word.empty()) fail("a name");
    if (word.size() > maxNameLength)
      stop("a name is longer than " + std::to_string(maxNameLength) + " characters");
    // The front end turns a lone percent sign, which Clang would refuse, into a dollar.
    return word.starts_with("$") ? "%" + word.drop_front().str() : word.str();
  }

  std::string modifier() {
    std::string text = name();
    while (rest_.consume_front("::")) text += "::" + name();
    return text;
  }

  bool atEnd() {
    skipSpace();
    return rest_.empty() || rest_.front() == ';' || rest_.front() == '}';
  }

  void skipSpace() {
    for (rest_ = rest_.ltrim(); rest_.starts_with("//") || rest_.starts_with("/*");
         rest_ = rest_.ltrim()) {
      rest_ = rest_.split(rest_.starts_with("//") ? "\n" : "*/").second;
    }
  }

  bool take(StringRef token) {
    skipSpace();
    return rest_.consume_front(token);
  }

  void expect(StringRef token) {
    if (!take(token)) fail("'" + token.str() + "'");
  }

  /// Counts one level of recursion, for as long as the result lives.
  llvm::SaveAndRestore<unsigned> nest() {
    if (depth_ == maxNesting)
      stop("an operand nests more than " + std::to_string(maxNesting) + " deep");
    return {depth_, depth_ + 1};
  }

  void fail(const std::string& wanted) {
    std::string found = rest_.take_front(24).split('\n').first.str();
    llvm::replace(found, '#', '%');
    stop("expected " + wanted + (found.empty() ? " at the end" : " at '" + found + "'"));
  }

  /// Records the first problem, and ends the text.
  void stop(const std::string& problem) {
    if (problem_.empty()) problem_ = problem;
    rest_ = "";
  }

  StringRef rest_;
  std::string problem_;
  unsigned depth_ = 0;
  uint64_t registers_ = 0;
};

}  // namespace

llvm::Expected<std::vector<Statement>> parse(StringRef text) {
  return Parser(unescape(text)).run();
}

}  // namespace smelt::ptx
