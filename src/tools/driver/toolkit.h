// Where Smelt's own files and LLVM's tools are.
#pragma once

#include <string>

#include "tools/driver/files.h"

namespace smelt::driver {

struct Toolkit {
  Path executable;  ///< The file that holds the running compiler.
  Path root;
  Path compiler;
  Path includeFolder;
  Path libraryFolder;
  Path deviceLibrary;
  Path selfTestFolder;
  Path clang;
  Path archiver;
  Path debugLinker;
  std::string version;
};

/// The toolkit that has this file in its bin or lib folder.
Toolkit toolkitAround(const Path& executable);

Toolkit findToolkit(const char* argv0);

}  // namespace smelt::driver
