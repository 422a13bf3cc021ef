// The input's files as a translation reads them, however an editor saved them.
#pragma once

#include <map>
#include <string>

#include <llvm/Support/VirtualFileSystem.h>

#include "translate/config.h"

namespace smelt::translate {

/// UTF-8 with LF and no byte order mark, from that, UTF-16 or Latin-1. Within a string or character
/// literal a Latin-1 byte becomes an escape, so that the program's data stays the same.
std::string cleanText(llvm::StringRef bytes);

/// The disk with every text cleaned, and with `endings` appended to the files at those paths.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> cleanFiles(
    std::map<Path, std::string> endings = {});

/// As the parser sees it. Empty if it cannot be read, which the parser will say.
std::string readText(const Path& file);

/// Absolute, with links resolved and no slash at the end. It need not exist.
Path canonicalPath(const Path& path);

bool isWithin(const Path& path, const Path& folder);

}  // namespace smelt::translate
