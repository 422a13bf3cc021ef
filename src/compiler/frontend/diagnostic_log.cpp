#include "compiler/frontend/diagnostic_log.h"

#include <utility>

#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallString.h>

namespace smelt {
namespace {

/// The passes may word one fault differently, so an error is known by its place alone.
std::string identityOf(const clang::Diagnostic& diagnostic, bool isError) {
  if (diagnostic.getLocation().isInvalid() || !diagnostic.hasSourceManager()) {
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    return message.str().str();
  }
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const std::string place = sources.getFileLoc(diagnostic.getLocation()).printToString(sources);
  return isError ? place : place + " " + std::to_string(diagnostic.getID());
}

}  // namespace

void DiagnosticLog::flush(llvm::raw_ostream& out, std::set<std::string>& shown) {
  std::string text;
  for (const Entry& entry : entries_) {
    if (!shown.contains(entry.identity)) text += entry.text;
  }
  out << text;
  for (const Entry& entry : entries_) shown.insert(entry.identity);
  entries_.clear();
}

void DiagnosticLog::BeginSourceFile(const clang::LangOptions& language,
                                    const clang::Preprocessor* preprocessor) {
  language_ = &language;
  preprocessor_ = preprocessor;
}

void DiagnosticLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                     const clang::Diagnostic& diagnostic) {
  DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
  if (level != clang::DiagnosticsEngine::Note || entries_.empty()) {
    entries_.push_back({identityOf(diagnostic, level >= clang::DiagnosticsEngine::Error), ""});
    // The entry before may never be shown, so this one must spell out its own include stack.
    if (language_ != nullptr) printer_.BeginSourceFile(*language_, preprocessor_);
  }
  stream_.enable_colors(options_.ShowColors);
  printer_.HandleDiagnostic(level, diagnostic);
  entries_.back().text += std::exchange(rendered_, {});
}

}  // namespace smelt
