#include "translate/program.h"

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

Place Program::placeOf(clang::SourceLocation location, const clang::SourceManager& sources) const {
  location = sources.getExpansionLoc(location);
  return {pathOf(sources.getFilename(location).str()), sources.getExpansionLineNumber(location)};
}

}  // namespace smelt::translate
