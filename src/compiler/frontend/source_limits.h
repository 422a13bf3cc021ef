// Refuses source that would overflow the stack of Clang, which has no limits of its own on these.
#pragma once

#include <cstdint>
#include <vector>

#include <clang/Basic/Diagnostic.h>
#include <clang/Lex/Token.h>

namespace smelt {

class SourceLimits {
 public:
  /// Sees each token before the parser does. From the first that is past a limit, which it reports,
  /// it turns them all into the end of the file.
  void watch(clang::DiagnosticsEngine& engine, const clang::Token& token);

 private:
  /// Bounds on how deep the syntax tree is here, with all that encloses it.
  struct Depth {
    uint32_t statements = 0;
    uint32_t operators = 0;
  };

  void count(const clang::Token& token);
  void require(bool condition, clang::DiagnosticsEngine& engine, const clang::Token& token,
               const char* what, uint32_t most);

  Depth depth_;
  std::vector<Depth> atBrackets_ = {{}};
  bool followsStatement_ = false;
  uint32_t tokensFromMacros_ = 0;
  bool isExceeded_ = false;
};

}  // namespace smelt
