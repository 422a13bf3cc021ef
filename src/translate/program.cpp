#include "translate/program.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/IR/Module.h>

namespace smelt::translate {

bool defines(const Unit& unit, llvm::StringRef name) {
  const auto isIn = [&](ClangPass* pass) {
    const llvm::GlobalValue* value = pass != nullptr ? pass->module().getNamedValue(name) : nullptr;
    return value != nullptr && !value->isDeclarationForLinker() && !value->hasLocalLinkage();
  };
  return isIn(&unit.source->host()) || isIn(unit.source->device());
}

std::vector<llvm::StringRef> undefinedNames(const Unit& unit) {
  std::vector<llvm::StringRef> names;
  for (ClangPass* pass : {&unit.source->host(), unit.source->device()}) {
    if (pass == nullptr) continue;
    for (const llvm::GlobalValue& value : pass->module().global_values()) {
      if (value.isDeclarationForLinker()) names.push_back(value.getName());
    }
  }
  return names;
}

std::string Program::pathOf(const Path& file) const {
  Path inside;
  bool isOutside = false;
  for (const Path& part : (root / file).lexically_normal().lexically_relative(root)) {
    if (part == "..") {
      isOutside = true;
    } else {
      inside /= part;
    }
  }
  return (isOutside ? "external" / inside : inside).generic_string();
}

std::map<std::string, clang::FileID> Program::filesOf(const Unit& unit) const {
  const clang::SourceManager& sources = unit.source->host().context().getSourceManager();
  std::map<std::string, clang::FileID> files;
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index) {
    const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    const auto start = clang::SourceLocation::getFromRawEncoding(entry.getOffset());
    if (start.isInvalid() || sources.getFilename(start).empty()) continue;
    files.emplace(placeOf(start, sources).file, sources.getFileID(start));
  }
  return files;
}

Place Program::placeOf(clang::SourceLocation location, const clang::SourceManager& sources) const {
  location = sources.getExpansionLoc(location);
  return {pathOf(sources.getFilename(location).str()), sources.getExpansionLineNumber(location)};
}

}  // namespace smelt::translate
