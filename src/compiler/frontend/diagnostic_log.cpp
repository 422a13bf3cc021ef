#include "compiler/frontend/diagnostic_log.h"

#include <utility>

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallString.h>

namespace smelt {
namespace {

std::string messageOf(const clang::Diagnostic& diagnostic) {
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  return message.str().str();
}

/// The passes may word one fault differently, so an error is known by its place alone.
std::string identityOf(const clang::Diagnostic& diagnostic, bool isError) {
  if (diagnostic.getLocation().isInvalid() || !diagnostic.hasSourceManager()) {
    return messageOf(diagnostic);
  }
  const clang::SourceManager& sources = diagnostic.getSourceManager();
  const std::string place = sources.getFileLoc(diagnostic.getLocation()).printToString(sources);
  return isError ? place : place + " " + std::to_string(diagnostic.getID());
}

/// For the errors where Clang names a flag or an attribute that means nothing to the user.
const char* betterMessage(unsigned id) {
  switch (id) {
    case clang::diag::err_cuda_device_kernel_launch_require_rdc:
      return "Smelt cannot launch a kernel from device code";
    case clang::diag::err_loader_uninitialized_cant_init:
      return "initialization is not supported for __shared__ variables";
    default:
      return nullptr;
  }
}

void reword(const clang::Diagnostic& diagnostic, std::string& text) {
  const char* better = betterMessage(diagnostic.getID());
  if (better == nullptr) return;
  const std::string message = messageOf(diagnostic);
  const size_t start = text.find(message);
  if (start != std::string::npos) text.replace(start, message.size(), better);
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
  const Remark remark = {diagnostic.getID(), diagnostic.getLocation()};
  if (level != clang::DiagnosticsEngine::Note) {
    followsError_ = level >= clang::DiagnosticsEngine::Error;
    const auto ranges = diagnostic.getRanges();
    const auto operand = ranges.empty() ? clang::SourceRange() : ranges.front().getAsRange();
    if (followsError_) errors_.push_back({remark, {}, operand});
  } else if (followsError_) {
    errors_.back().notes.push_back(remark);
  }
  if (level != clang::DiagnosticsEngine::Note || entries_.empty()) {
    entries_.push_back({identityOf(diagnostic, followsError_), ""});
    // The entry before may never be shown, so this one must spell out its own include stack.
    if (language_ != nullptr) printer_.BeginSourceFile(*language_, preprocessor_);
  }
  stream_.enable_colors(options_.ShowColors);
  printer_.HandleDiagnostic(level, diagnostic);
  reword(diagnostic, rendered_);
  entries_.back().text += std::exchange(rendered_, {});
}

}  // namespace smelt
