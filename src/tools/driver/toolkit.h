// Where Smelt's own files and LLVM's tools are.
#pragma once

#include <string>

#include "tools/driver/files.h"

namespace smelt::driver {

struct Toolkit {
  Path executable;  ///< The running tool, in the toolkit's bin folder.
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

Toolkit findToolkit(const char* argv0);

}  // namespace smelt::driver
