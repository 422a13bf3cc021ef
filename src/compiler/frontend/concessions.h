// Some source that nvcc takes can be told from a real fault only once Clang has refused it. The
// file is then read again, with a concession for each such place.
#pragma once

#include <compare>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/frontend/diagnostic_log.h"

namespace clang {
class CompilerInstance;
class Token;
}  // namespace clang

namespace smelt {

class Concessions {
 public:
  /// Call this once the preprocessor exists, and before the parser runs. It takes the
  /// preprocessor's only token watcher, so it shows each token to `onlooker` as well.
  void applyTo(clang::CompilerInstance& compiler,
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

  static Extent extentOf(const clang::SourceManager& sources, clang::SourceRange range);
  bool isInLateTemplate(const clang::SourceManager& sources, clang::SourceLocation place) const;
  void watch(clang::CompilerInstance& compiler, const clang::Token& token);

  /// nvcc checks a template's body only when it is instantiated, and then finds what was declared
  /// after it. Clang does so for these alone, since for others it could change which overload runs.
  std::set<Extent> lateTemplates_;
  /// The execution spaces that an explicit instantiation leaves out, by its index in `keywords_`.
  std::map<size_t, std::vector<const char*>> omittedSpaces_;
  /// Whether a goto or a case may pass over the initialisation of a variable.
  bool allowsJumps_ = false;

  std::vector<clang::SourceLocation> keywords_;  ///< Each `template` that begins a declaration.
  bool followsQualifier_ = false;
};

}  // namespace smelt
