// The user's source as tokens, and its text once some of them have been edited.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>

namespace clang {
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
}  // namespace clang

namespace smelt::translate::metal {

/// Indices of tokens. Both ends count.
struct Span {
  size_t first = 0;
  size_t last = 0;
};

struct Edit {
  std::string before;
  std::optional<std::string> text;
  std::string after;
  bool joinsPrevious = false;  ///< It is gone, and so is the space before it.
};

class Edits {
 public:
  /// A later call for the same tokens goes inside an earlier one.
  void wrap(Span span, const std::string& before, const std::string& after = "");
  void replace(Span span, const std::string& text);
  void replace(size_t token, const std::string& text) { replace({token, token}, text); }
  void erase(Span span) { replace(span, ""); }
  /// Erases the space before the tokens too, and keeps that after them.
  void cutOff(Span span);
  const Edit* find(size_t token) const;

 private:
  std::map<size_t, Edit> edits_;
};

/// By name.
using Macros = std::map<std::string, const clang::MacroInfo*>;

/// What surrounds a declaration in its file.
struct Margins {
  bool startsLine = true;
  bool followsBlankLine = false;
  std::string indent;
  std::string above;  ///< Whole lines of comment.
  std::string after;  ///< A comment on its last line, with the space before that.
};

class SourceText {
 public:
  /// `renamed` are the identifiers that get an underscore wherever no edit says otherwise.
  SourceText(clang::Preprocessor& preprocessor, llvm::ArrayRef<clang::Token> tokens,
             std::set<std::string> renamed);

  size_t size() const { return tokens_.size(); }
  const clang::Token& operator[](size_t index) const { return tokens_[index]; }
  const std::string& spelling(size_t index) const { return spellings_[index]; }
  bool is(size_t index, llvm::StringRef text) const {
    return index < size() && spellings_[index] == text;
  }
  std::optional<size_t> find(clang::SourceLocation location) const;
  /// The number of tokens before a place in a file.
  size_t countBefore(clang::SourceLocation location) const;
  /// The file and offset of a token, or of the macro that it comes from.
  clang::FileIDAndOffset position(size_t index) const;
  /// The first token of the use of a macro that a token comes from, or else that token.
  size_t startOfExpansion(size_t index) const;
  bool isInMacroBody(size_t index) const;
  /// The first such token from `index` on that is outside the brackets which open there.
  size_t next(size_t index, llvm::StringRef text) const;
  /// The first of the specifiers and attributes that lead up to a token of a declaration.
  size_t startOfDeclaration(size_t index) const;

  std::string legalName(llvm::StringRef name) const;
  /// Whether the user's code has an identifier or a macro of that name.
  bool mentions(llvm::StringRef name) const;
  bool isMacro(llvm::StringRef name) const;
  bool mentions(Span span, llvm::StringRef name) const;

  /// Keeps comments, layout, and the macros that no edit reaches into. Adds those to `macros`.
  std::string render(Span span, const Edits& edits, Macros& macros) const;
  std::string definitionOf(const clang::MacroInfo& macro) const;
  Margins marginsOf(Span span) const;
  Margins marginsOf(const clang::MacroInfo& macro) const;
  /// The comment that a file begins with.
  std::string headingOf(clang::FileID file) const;

 private:
  void respell(size_t index);
  Edit editOf(size_t index, const Edits& edits) const;
  unsigned endOffset(size_t index) const;
  std::string gapBefore(size_t index) const;
  bool isSkipped(clang::FileID file, unsigned offset) const;
  std::optional<std::string> useOfMacro(Span expansion, const Edits& edits, size_t start,
                                        Macros& macros) const;
  bool canKeep(const clang::IdentifierInfo& name, size_t start, Macros& macros) const;

  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  llvm::ArrayRef<clang::Token> tokens_;
  std::vector<std::string> spellings_;
  llvm::DenseMap<clang::SourceLocation, size_t> indices_;
  std::set<std::string, std::less<>> identifiers_;
  std::set<std::string> renamed_;
  Edits respellings_;  ///< Those that need no syntax tree.
};

}  // namespace smelt::translate::metal
