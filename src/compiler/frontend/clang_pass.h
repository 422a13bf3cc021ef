// One run of Clang over a source file. Its syntax tree lives as long as it does.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "compiler/frontend/frontend.h"

namespace clang {
class ASTContext;
class Decl;
class Sema;
class Token;
}  // namespace clang

namespace llvm {
class Module;
}  // namespace llvm

namespace smelt {

/// Each step returns whether it succeeded. Two passes may parse or preprocess at the same time.
class ClangPass {
 public:
  ClangPass(const std::vector<std::string>& commandLine,
            llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk);
  ~ClangPass();
  ClangPass(const ClangPass&) = delete;
  ClangPass& operator=(const ClangPass&) = delete;

  bool preprocess(llvm::raw_ostream& text);

  /// As Clang alone would, with no concession.
  bool checkSyntax();

  /// Makes parse() use createExternDefiner.
  void defineExternVariables() { definesExternVariables_ = true; }

  /// Builds module(), and runs no LLVM pass on it.
  bool parse(bool exportsDeviceFunctions = false);
  llvm::Module& module();
  clang::ASTContext& context();
  clang::Sema& sema();
  /// What the parser read of the user's files, with macros expanded. Only a device pass that keeps
  /// a record of preprocessing has them.
  const std::vector<clang::Token>& tokens() const;
  const clang::Decl* declarationOf(llvm::StringRef symbol) const;

  /// Runs the passes that the command line's -O asks for.
  bool optimise();

  /// With `holdsKernels`, the host's flags do not slow the machine code or change its rounding.
  bool emitObject(llvm::raw_pwrite_stream& object, bool holdsKernels);

  bool failed() const;
  void addDependenciesTo(Dependencies& all) const;

  /// As DiagnosticLog::flush.
  void flushDiagnostics(llvm::raw_ostream& out, std::set<std::string>& shown);

 private:
  struct State;

  void restart();

  std::vector<std::string> commandLine_;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk_;
  std::unique_ptr<State> state_;
  bool definesExternVariables_ = false;
};

/// Runs both, as two passes do: reading the C++ library's headers is most of a small file's time.
bool inParallel(llvm::function_ref<bool()> first, llvm::function_ref<bool()> second);

}  // namespace smelt
