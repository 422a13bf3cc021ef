// Holds back Clang's diagnostics, so that what both passes find is shown once.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/raw_ostream.h>

namespace smelt {

class DiagnosticLog : public clang::DiagnosticConsumer {
 public:
  struct Remark {
    unsigned id = 0;
    clang::SourceLocation place;
  };
  struct Error : Remark {
    std::vector<Remark> notes;
    clang::SourceRange operand;  ///< The first text that is underlined.
  };

  DiagnosticLog() : stream_(rendered_), printer_(stream_, options_) {}

  clang::DiagnosticOptions& options() { return options_; }
  const std::vector<Error>& errors() const { return errors_; }

  /// Prints and forgets what is held, except what `shown` lists; then adds to that list.
  void flush(llvm::raw_ostream& out, std::set<std::string>& shown);

  void BeginSourceFile(const clang::LangOptions& language,
                       const clang::Preprocessor* preprocessor) override;
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override;

 private:
  /// An error or a warning, with its notes.
  struct Entry {
    std::string identity;
    std::string text;
  };

  std::vector<Entry> entries_;
  std::vector<Error> errors_;
  bool followsError_ = false;
  const clang::LangOptions* language_ = nullptr;
  const clang::Preprocessor* preprocessor_ = nullptr;
  clang::DiagnosticOptions options_;
  std::string rendered_;
  llvm::raw_string_ostream stream_;
  clang::TextDiagnosticPrinter printer_;
};

}  // namespace smelt
