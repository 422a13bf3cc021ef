// Adds text to what the parser reads. A token is known by its index after preprocessing, which
// holds from one reading of a file to the next, and tells a macro's expansions apart.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <clang/Lex/Token.h>

namespace clang {
class Preprocessor;
}  // namespace clang

namespace smelt {

class TokenEdits {
 public:
  void beginReading();
  /// Takes each token as the parser gets it.
  void watch(clang::Preprocessor& preprocessor, const clang::Token& token);

  /// An added token counts as the one that it was added to.
  std::optional<size_t> indexOf(clang::SourceLocation place) const;
  clang::tok::TokenKind kindOf(size_t index) const;
  clang::SourceLocation placeOf(size_t index) const { return seen_[index].place; }
  bool hasTextBefore(size_t index) const { return before_.contains(index); }

  /// These hold for later readings. The text has only names and punctuation, and goes outside what
  /// was added to the token before.
  void addBefore(size_t index, const std::string& text) { before_[index].insert(0, text + " "); }
  void addAfter(size_t index, const std::string& text) { after_[index] += " " + text; }

 private:
  struct Seen {
    clang::SourceLocation place;
    clang::tok::TokenKind kind;
  };

  void insert(clang::Preprocessor& preprocessor, const std::map<size_t, std::string>& texts,
              size_t index);

  std::map<size_t, std::string> before_;
  std::map<size_t, std::string> after_;
  std::vector<Seen> seen_;
  std::map<clang::SourceLocation, size_t> added_;
};

/// The tokens of a text that lies at `place`, and has a zero byte after it. No macro is expanded.
std::vector<clang::Token> lexText(const clang::Preprocessor& preprocessor, llvm::StringRef text,
                                  clang::SourceLocation place = {});

}  // namespace smelt
