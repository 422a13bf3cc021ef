#include "tools/driver/toolkit.h"

#include <llvm/Support/FileSystem.h>

namespace smelt::driver {

Toolkit findToolkit(const char* argv0) {
  static int addressInExecutable = 0;
  return toolkitAround(llvm::sys::fs::getMainExecutable(argv0, &addressInExecutable));
}

Toolkit toolkitAround(const Path& executable) {
  const Path root = executable.parent_path().parent_path();
  const Path clang = SMELT_CLANG;
  return {.executable = executable,
          .root = root,
          .compiler = root / "bin" / "smeltcc",
          .includeFolder = root / "include",
          .libraryFolder = root / "lib",
          .deviceLibrary = root / "lib" / "smelt" / "device.bc",
          .selfTestFolder = root / "share" / "smelt" / "selftest",
          .clang = clang,
          .archiver = clang.parent_path() / "llvm-ar",
          .debugLinker = clang.parent_path() / "dsymutil",
          .version = SMELT_VERSION};
}

}  // namespace smelt::driver
