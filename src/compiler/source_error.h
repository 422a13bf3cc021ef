// The error for a construct in the user's device code that Smelt cannot compile.
#pragma once

#include <string>

#include <llvm/Support/Error.h>

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace smelt {

/// Prints as "file:line:column: error: message".
class SourceError : public llvm::ErrorInfo<SourceError> {
 public:
  static char ID;  // NOLINT(readability-identifier-naming): named by ErrorInfo

  SourceError(std::string place, std::string text)
      : place_(std::move(place)), text_(std::move(text)) {}

  void log(llvm::raw_ostream& out) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

 private:
  std::string place_;
  std::string text_;
};

/// Whether a file is Smelt's or the C++ library's, and not the user's.
bool isLibraryHeader(llvm::StringRef path);

/// An error at the line of the user's source from which `where` came.
llvm::Error errorAt(const llvm::Instruction& where, const llvm::Twine& message);
llvm::Error errorAt(const llvm::Function& where, const llvm::Twine& message);

/// The text of a warning at that same line.
std::string warningAt(const llvm::Instruction& where, const llvm::Twine& message);

}  // namespace smelt
