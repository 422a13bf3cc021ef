#pragma once

#include <string>

#include <llvm/ADT/StringSet.h>

namespace smelt::msl {

/// Makes identifiers from names in the source. The prefix keeps them clear of MSL's many words.
class Names {
 public:
  explicit Names(std::string prefix) : prefix_(std::move(prefix)) {}

  /// Differs from every earlier result. `hint` may be empty, or mangled.
  std::string make(llvm::StringRef hint);

 private:
  std::string prefix_;
  llvm::StringSet<> taken_;
  llvm::StringMap<unsigned> repeats_;
};

}  // namespace smelt::msl
