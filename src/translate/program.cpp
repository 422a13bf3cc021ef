#include "translate/program.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace smelt::translate {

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
