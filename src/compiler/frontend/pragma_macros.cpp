#include "compiler/frontend/pragma_macros.h"

#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/token_edits.h"

namespace smelt {
namespace {

class PragmaMacros : public clang::PPCallbacks {
 public:
  explicit PragmaMacros(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    if (macro.isFunctionLike() || body.size() < 2 || body[0].isNot(clang::tok::hash) ||
        preprocessor_.getSpelling(body[1]) != "pragma") {
      return;
    }
    std::string words;
    for (const clang::Token& token : body.drop_front(2)) {
      words += preprocessor_.getSpelling(token) + " ";
    }
    clang::MacroInfo* replacement = preprocessor_.AllocateMacroInfo(macro.getDefinitionLoc());
    replacement->setDefinitionEndLoc(macro.getDefinitionEndLoc());
    replacement->setIsAllowRedefinitionsWithoutWarning(true);
    replacement->setTokens(keep("_Pragma(\"" + clang::Lexer::Stringify(words) + "\")"),
                           preprocessor_.getPreprocessorAllocator());
    preprocessor_.appendDefMacroDirective(name.getIdentifierInfo(), replacement);
  }

 private:
  /// Copies the text to where its tokens can point.
  std::vector<clang::Token> keep(const std::string& text) {
    clang::Token whole;
    whole.startToken();
    whole.setKind(clang::tok::string_literal);
    preprocessor_.CreateString(text, whole);
    return lexText(preprocessor_, {whole.getLiteralData(), text.size()}, whole.getLocation());
  }

  clang::Preprocessor& preprocessor_;
};

}  // namespace

void allowPragmasInMacros(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaMacros>(preprocessor));
}

}  // namespace smelt
