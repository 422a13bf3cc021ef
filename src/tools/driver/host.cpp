#include "tools/driver/host.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "tools/driver/mpi.h"
#include "tools/driver/process.h"
#include "tools/driver/trial.h"

namespace smelt::driver {
namespace {

bool namesSdk(llvm::StringRef flag) {
  return flag.starts_with("-isysroot") || flag.starts_with("--sysroot");
}

/// Only Apple's own Clang finds the SDK unaided. Empty leaves the choice to Clang's settings.
std::string findSdk() {
  const Path chosen = environment("SDKROOT");
  if (chosen.is_absolute()) return chosen;
  // SDKROOT may also hold a name, such as macosx15.0.
  return firstLineOf({"xcrun", "--sdk", chosen.empty() ? "macosx" : chosen, "--show-sdk-path"});
}

/// Homebrew's llvm@22 has no OpenMP, and its libomp is on no search path.
std::optional<Path> findOpenMp() {
  for (const Path prefix : Words{environment("HOMEBREW_PREFIX"), "/opt/homebrew", "/usr/local"}) {
    Path folder = prefix / "opt" / "libomp";
    std::error_code ignored;
    if (folder.is_absolute() && std::filesystem::exists(folder, ignored)) return folder;
  }
  return std::nullopt;
}

}  // namespace

bool targetsApple(const Options& options) {
  std::string triple = llvm::sys::getDefaultTargetTriple();
  for (llvm::StringRef flag : options.hostFlags) {
    if (flag.consume_front("--target=")) triple = flag;
  }
  return llvm::Triple(llvm::Triple::normalize(triple)).isOSDarwin();
}

Options withHostFlags(Options options, const Toolkit& toolkit) {
  announceGpuAwareMpi(options, toolkit);
  if (!targetsApple(options)) return options;
  if (llvm::none_of(options.hostFlags, namesSdk)) {
    if (const std::string sdk = findSdk(); !sdk.empty()) {
      options.hostFlags.push_back("-isysroot" + sdk);
    }
  }
  // With modules on, as in C++20, the macOS 27 SDK's <math.h> leaves libc++ 22's <float.h> empty.
  options.compileFlags.emplace_back("-fno-cxx-modules");
  options.compileFlags.push_back("-idirafter" + (toolkit.includeFolder / "smelt/macos").string());
  if (const std::optional<Path> openMp = findOpenMp()) {
    options.compileFlags.push_back("-idirafter" + (*openMp / "include").string());
    options.libraryFolders.push_back(*openMp / "lib");
  }
  return options;
}

}  // namespace smelt::driver
