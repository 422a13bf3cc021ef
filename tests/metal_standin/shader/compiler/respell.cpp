#include <map>
#include <vector>

#include <clang/Lex/Lexer.h>
#include <llvm/Support/FormatVariadic.h>

#include "shader/compiler/dialect.h"

namespace standin::shader::compiler {
namespace {

using Words = std::vector<llvm::StringRef>;

Words tokensOf(const std::string& source) {
  clang::LangOptions language;
  language.CPlusPlus = language.LineComment = true;
  clang::Lexer lexer({}, language, source.data(), source.data(), source.data() + source.size());
  Words words;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    words.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
  }
  return words;
}

struct Respelling {
  Words from;
  llvm::StringRef to;
};

// The first that matches is taken.
const std::vector<Respelling>& respellings() {
  static const std::vector<Respelling> all = {
      {{"coherent", "(", "device", ")"}, "volatile"},
      {{"coherent", "(", "threadgroup", ")"}, ""},
      {{"coherent"}, "volatile"},
      {{"vec", "<", "bool", ","}, "__bool_vec<"},
      {{"#", "pragma", "METAL", "fp", "math_mode", "(", "safe", ")"}, "__METAL_SAFE_MATH"},
      {{"#", "pragma", "METAL", "fp", "math_mode", "(", "relaxed", ")"}, "__METAL_RELAXED_MATH"},
      {{"#", "pragma", "METAL", "fp", "math_mode", "(", "fast", ")"}, "__METAL_FAST_MATH"},
      {{"#", "pragma", "METAL", "fp", "contract"}, "#pragma clang fp contract"},
      {{"#", "pragma", "METAL"}, "#error unknown pragma: METAL"},
  };
  return all;
}

// The names in a declaration of threadgroup variables, or none if `words` are something else.
Words variablesIn(llvm::ArrayRef<llvm::StringRef> words) {
  Words names;
  int depth = 0;
  for (size_t index = 1; index < words.size(); ++index) {
    const llvm::StringRef word = words[index];
    if (depth == 0 && llvm::is_contained({"*", "&", "=", "(", "{"}, word)) return {};
    const bool endsName = llvm::is_contained({"[", ",", ";"}, word) && words[index - 1] != "]";
    if (depth == 0 && endsName && index > 1) names.push_back(words[index - 1]);
    if (word == ";") return names;
    // Within brackets, these may be operators.
    depth += word == "[" ? 100 : word == "]" ? -100 : 0;
    if (depth < 100) depth += word.count('<') - word.count('>');
  }
  return {};
}

// Whether the words up to the first `&` or `*` end as `Pair<T>` does.
bool namesInstance(llvm::ArrayRef<llvm::StringRef> words) {
  const auto* sign = llvm::find_if(words, [](auto word) { return word == "&" || word == "*"; });
  return sign != words.end() && sign[sign[-1] == "const" ? -2 : -1].ends_with('>');
}

// OpenCL has no kernel templates, and threadgroup variables only in a kernel's outermost scope. So
// such a kernel becomes a marked function, and such a variable a reference to marked storage.
class KernelRespeller {
 public:
  explicit KernelRespeller(const std::string& source) : source_(source), words_(tokensOf(source)) {}

  std::string run() {
    for (size_t index = 0; index < words_.size(); ++index) {
      const llvm::ArrayRef rest = llvm::ArrayRef(words_).drop_front(index);
      const llvm::StringRef word = rest.front();
      if (word == "template") inTemplateHead_ = true;
      if (word == "kernel" && inTemplateHead_) {
        replace(word, word, "__attribute__((annotate(\"kernel\")))");
        inTemplate_ = true;
      }
      parentheses_ += int{word == "("} - int{word == ")"};
      if (word == "thread" && inTemplateHead_ && parentheses_ > 0 && namesInstance(rest))
        replace(word, word, impliedSpace);
      if (rest.size() > 7 && rest.take_front(4).equals({"[", "[", "host_name", "("})) {
        replace(word, rest[7], "__attribute__((annotate(\"host_name \" " + rest[4].str() + ")))");
      }
      if (index > 0 && llvm::is_contained({";", "{", "}"}, words_[index - 1]))
        respellVariables(rest);
      depth_ += int{word == "{"} - int{word == "}"};
      if (word == ";" || word == "{") inTemplateHead_ = false;
      if (depth_ == 0 && (word == ";" || word == "}")) inTemplate_ = false;
    }
    return result_.append(copied_, source_.data() + source_.size());
  }

 private:
  void replace(llvm::StringRef first, llvm::StringRef last, const std::string& text) {
    result_.append(copied_, first.begin()).append(text);
    copied_ = last.end();
  }

  void respellVariables(llvm::ArrayRef<llvm::StringRef> statement) {
    if (depth_ < (inTemplate_ ? 1 : 2)) return;
    const auto* end = llvm::find(statement, ";");
    const auto* space = std::find(statement.begin(), end, "threadgroup");
    const auto isBracket = [](llvm::StringRef word) {
      return word == "{" || word == "}" || word == "=";
    };
    if (space == end || std::any_of(statement.begin(), space, isBracket)) return;
    const Words names = variablesIn({space, statement.end()});
    if (names.empty()) return;
    const std::string storage = threadgroupStorage + std::to_string(count_++);
    const std::string type = storage + "_t";
    replace(statement.front(), statement.front().take_front(0), "struct " + type + " { ");
    replace(*space, *space, "");
    std::string text = "; }; static __global " + type + " " + storage + ";";
    for (const llvm::StringRef name : names) {
      text +=
          llvm::formatv(" auto& {0} = ((threadgroup {1}*)(ulong)&{2})->{0};", name, type, storage);
    }
    replace(*end, *end, text);
  }

  const std::string& source_;
  const Words words_;
  std::string result_;
  const char* copied_ = source_.data();
  int depth_ = 0;
  int parentheses_ = 0;
  unsigned count_ = 0;
  bool inTemplateHead_ = false;
  bool inTemplate_ = false;
};

}  // namespace

std::string respell(const std::string& written) {
  const std::string source = KernelRespeller(written).run();
  const Words words = tokensOf(source);
  std::string result;
  const char* copied = source.data();
  for (llvm::ArrayRef rest = words; !rest.empty();) {
    const auto match = llvm::find_if(respellings(), [&](const Respelling& respelling) {
      return rest.take_front(respelling.from.size()).equals(respelling.from);
    });
    if (match == respellings().end()) {
      rest = rest.drop_front();
      continue;
    }
    result.append(copied, rest.front().begin()).append(match->to);
    copied = rest[match->from.size() - 1].end();
    rest = rest.drop_front(match->from.size());
  }
  return result.append(copied, source.data() + source.size());
}

}  // namespace standin::shader::compiler
