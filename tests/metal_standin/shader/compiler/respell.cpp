#include <map>
#include <vector>

#include <clang/Lex/Lexer.h>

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

}  // namespace

std::string respell(const std::string& source) {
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
