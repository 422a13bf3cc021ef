#include "compiler/frontend/token_edits.h"

#include <algorithm>

#include <clang/Lex/Preprocessor.h>

namespace smelt {

std::vector<clang::Token> lexText(const clang::Preprocessor& preprocessor, llvm::StringRef text,
                                  clang::SourceLocation place) {
  clang::Lexer lexer(place, preprocessor.getLangOpts(), text.begin(), text.begin(), text.end());
  std::vector<clang::Token> tokens;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.is(clang::tok::raw_identifier)) preprocessor.LookUpIdentifierInfo(token);
    tokens.push_back(token);
  }
  return tokens;
}

void TokenEdits::beginReading() {
  seen_.clear();
  added_.clear();
}

void TokenEdits::watch(clang::Preprocessor& preprocessor, const clang::Token& token) {
  const size_t index = seen_.size();
  seen_.push_back({token.getLocation(), token.getKind()});
  // What is inserted last is read first.
  insert(preprocessor, before_, index + 1);
  insert(preprocessor, after_, index);
}

void TokenEdits::insert(clang::Preprocessor& preprocessor,
                        const std::map<size_t, std::string>& texts, size_t index) {
  const auto text = texts.find(index);
  if (text == texts.end()) return;
  const clang::SourceLocation last = seen_.back().place;
  const clang::SourceLocation place =
      preprocessor.getSourceManager().createExpansionLoc(last, last, last, /*Length=*/1);
  added_[place] = index;

  const std::vector<clang::Token> lexed = lexText(preprocessor, text->second);
  auto tokens = std::make_unique<clang::Token[]>(lexed.size());
  for (const auto& [position, token] : llvm::enumerate(lexed)) {
    tokens[position] = token;
    tokens[position].setLocation(place);
  }
  // The watcher is not shown reinjected tokens, so the indices of the others stay the same.
  preprocessor.EnterTokenStream(std::move(tokens), lexed.size(), /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/true);
}

std::optional<size_t> TokenEdits::indexOf(clang::SourceLocation place) const {
  if (const auto added = added_.find(place); added != added_.end()) return added->second;
  const auto found = std::ranges::find(seen_, place, &Seen::place);
  if (found == seen_.end()) return std::nullopt;
  return found - seen_.begin();
}

clang::tok::TokenKind TokenEdits::kindOf(size_t index) const {
  return index < seen_.size() ? seen_[index].kind : clang::tok::eof;
}

}  // namespace smelt
