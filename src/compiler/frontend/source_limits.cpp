#include "compiler/frontend/source_limits.h"

namespace smelt {
namespace {

namespace tok = clang::tok;

constexpr uint32_t maxStatements = 4096;
constexpr uint32_t maxOperators = 32768;
constexpr uint32_t maxTokensFromMacros = 1U << 22;

bool isOperator(const clang::Token& token) {
  return token.isOneOf(tok::kw_sizeof, tok::kw_new, tok::kw_delete) ||
         (tok::getPunctuatorSpelling(token.getKind()) != nullptr &&
          !token.isOneOf(tok::colon, tok::coloncolon));
}

}  // namespace

void SourceLimits::watch(clang::DiagnosticsEngine& engine, const clang::Token& token) {
  count(token);
  require(depth_.statements <= maxStatements, engine, token,
          "nested statements, in which each 'else if' counts", maxStatements);
  require(depth_.operators <= maxOperators, engine, token, "operators in one expression",
          maxOperators);
  require(tokensFromMacros_ <= maxTokensFromMacros, engine, token,
          "tokens in a row that come from macros", maxTokensFromMacros);
  if (!isExceeded_) return;
  // The parser goes on after any error. The token is its own, and this is how it stops itself.
  auto& end = const_cast<clang::Token&>(token);
  const clang::SourceLocation place = token.getLocation();
  end.startToken();
  end.setKind(tok::eof);
  end.setLocation(place);
}

void SourceLimits::count(const clang::Token& token) {
  tokensFromMacros_ = token.getLocation().isMacroID() ? tokensFromMacros_ + 1 : 0;
  if (followsStatement_ && token.isNot(tok::kw_else))
    depth_.statements = atBrackets_.back().statements;
  followsStatement_ = token.isOneOf(tok::semi, tok::r_brace);

  if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
    ++depth_.operators;
    atBrackets_.push_back(depth_);
  } else if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) {
    depth_ = atBrackets_.back();
    if (atBrackets_.size() > 1) atBrackets_.pop_back();
  } else if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_while, tok::kw_do, tok::kw_switch)) {
    ++depth_.statements;
  } else if (isOperator(token)) {
    ++depth_.operators;
  }
  if (followsStatement_ || token.is(tok::comma)) depth_.operators = atBrackets_.back().operators;
}

void SourceLimits::require(bool condition, clang::DiagnosticsEngine& engine,
                           const clang::Token& token, const char* what, uint32_t most) {
  if (condition || isExceeded_) return;
  isExceeded_ = true;
  engine.Report(token.getLocation(),
                engine.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "more than %0 %1"))
      << most << what;
}

}  // namespace smelt
