// A source file's syntax trees and Metal code, for tools that go on to read them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/frontend/clang_pass.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/registration.h"

namespace smelt {

/// Both passes keep all comments, and a record of includes and macro expansions. Functions write
/// their diagnostics to `messages`.
class ParsedSource {
 public:
  /// A kernel or a device variable.
  struct Symbol {
    Registration names;
    const clang::Decl* host = nullptr;
    const clang::Decl* device = nullptr;  ///< Null if only the host's pass has it.
  };

  explicit ParsedSource(const CompileJob& job);

  /// With -rdc, the names of the file's private symbols end in `id`.
  bool parse(const std::string& id, llvm::raw_ostream& messages);

  const CompileJob& job() const { return job_; }
  ClangPass& host() { return host_; }
  /// Null unless the file is CUDA.
  ClangPass* device() { return device_ ? &*device_ : nullptr; }
  const std::vector<Symbol>& symbols() const { return symbols_; }

 private:
  bool parseCuda(ClangPass& device, const std::string& id);

  CompileJob job_;
  ClangPass host_;
  std::optional<ClangPass> device_;
  std::vector<Symbol> symbols_;
};

/// Links the device code of CUDA files that were parsed with -rdc, or takes that of one file, and
/// lowers it for Metal alone. Their own modules stay as Clang made them.
std::optional<image::Image> lowerForMetal(const std::vector<ParsedSource*>& sources,
                                          llvm::raw_ostream& messages);

}  // namespace smelt
