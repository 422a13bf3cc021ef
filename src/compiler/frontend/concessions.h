// Some source that nvcc takes can be told from a real fault only once Clang has refused it. The
// file is then read again, with a concession for each such place.
#pragma once

#include <compare>
#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "compiler/frontend/diagnostic_log.h"
#include "compiler/frontend/token_edits.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
}  // namespace clang

namespace smelt {

struct RefusedSource;

class Concessions {
 public:
  /// Call this once the preprocessor exists, and before the parser runs. It takes the
  /// preprocessor's only token watcher, so it shows each token to `onlooker` as well.
  /// The result must be the first consumer.
  std::unique_ptr<clang::ASTConsumer> applyTo(clang::CompilerInstance& compiler,
                                              std::function<void(const clang::Token&)> onlooker);

  /// Returns whether another reading could get further than the one that made these errors.
  bool learnFrom(clang::CompilerInstance& compiler, std::span<const DiagnosticLog::Error> errors);

 private:
  /// Text of a file, in terms that hold from one reading to the next.
  struct Extent {
    std::string file;
    unsigned first = 0;
    unsigned last = 0;

    auto operator<=>(const Extent&) const = default;
  };

  class BodyReader;

  static Extent extentOf(const clang::SourceManager& sources, clang::SourceRange range);
  bool isInLateTemplate(const clang::SourceManager& sources, clang::SourceLocation place) const;
  void watch(clang::CompilerInstance& compiler, const clang::Token& token);
  bool learnFrom(const DiagnosticLog::Error& error, const RefusedSource& source);

  /// nvcc checks a template's body only when it is instantiated, and then finds what was declared
  /// after it. Clang does so for these alone, since for others it could change which overload runs.
  std::set<Extent> lateTemplates_;
  /// nvcc's device pass lets a host function call anything, as it will under a macro that depends
  /// on __CUDA_ARCH__. Clang's does so for these alone, which are known by where their names are.
  std::set<Extent> hostFunctions_;
  /// Likewise its host pass lets a kernel call what only the other pass declares, or sees as
  /// __device__. The device pass finds the real faults.
  bool skipsDeviceCode_ = false;
  /// Whether a goto or a case may pass over the initialisation of a variable.
  bool allowsJumps_ = false;

  TokenEdits edits_;
  std::set<std::pair<unsigned, size_t>> repaired_;  ///< Each error's kind and token.
  bool convertsBuiltins_ = false;
};

}  // namespace smelt
