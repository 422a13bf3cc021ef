#include "compiler/source_error.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/Module.h>

namespace smelt {
namespace {

/// The innermost of the inlined calls that the user wrote.
const llvm::DILocation* usersLocation(const llvm::DILocation* location) {
  while (location->getInlinedAt() != nullptr &&
         (location->getLine() == 0 || isLibraryHeader(location->getFilename()))) {
    location = location->getInlinedAt();
  }
  return location;
}

std::string placeOf(const llvm::Function& where) {
  const llvm::DISubprogram* source = where.getSubprogram();
  if (source == nullptr) return where.getParent()->getSourceFileName();
  return source->getFilename().str() + ":" + std::to_string(source->getLine());
}

std::string placeOf(const llvm::Instruction& where) {
  const llvm::DILocation* location = where.getDebugLoc().get();
  if (location != nullptr) location = usersLocation(location);
  if (location == nullptr || location->getLine() == 0) return placeOf(*where.getFunction());
  std::string place = location->getFilename().str() + ":" + std::to_string(location->getLine());
  if (location->getColumn() != 0) place += ":" + std::to_string(location->getColumn());
  return place;
}

}  // namespace

bool isLibraryHeader(llvm::StringRef path) {
  return path.contains("include/smelt/") || path.contains("include/c++/") ||
         path.contains("lib/clang/");
}

char SourceError::ID = 0;

void SourceError::log(llvm::raw_ostream& out) const { out << place_ << ": error: " << text_; }

llvm::Error errorAt(const llvm::Instruction& where, const llvm::Twine& message) {
  return llvm::make_error<SourceError>(placeOf(where), message.str());
}

llvm::Error errorAt(const llvm::Function& where, const llvm::Twine& message) {
  return llvm::make_error<SourceError>(placeOf(where), message.str());
}

std::string warningAt(const llvm::Instruction& where, const llvm::Twine& message) {
  return placeOf(where) + ": warning: " + message.str();
}

}  // namespace smelt
