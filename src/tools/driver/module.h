// Builds the modules that the driver API loads (image/module_file.h).
#pragma once

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// Writes its diagnostics to `messages`, and returns nothing after an error in the source.
std::optional<Dependencies> buildModule(const CompileJob& job, const Options& options,
                                        llvm::raw_ostream& module, llvm::raw_ostream& messages);

/// A source that a running program holds.
struct Snippet {
  std::string name;
  std::string text;
  std::map<std::string, std::string> headers;  ///< Their text, by the name that includes them.
  Words expressions;                           ///< As for `namingCode`.
  Words flags;                                 ///< As for smeltcc.
  bool isDeviceByDefault = false;              ///< Functions need no `__device__`.
};

struct BuiltSnippet {
  std::optional<std::string> module;  ///< Nothing after an error in the source.
  std::string log;
  std::string interface;  ///< As in compiler/frontend/module_interface.h.
};

/// The toolkit of the shared library that this code is linked into.
Toolkit toolkitOfLibrary();

/// Throws Failure for a wrong one.
Options parseSnippetFlags(const Words& flags);

/// Compiles in this process, unless the cache has the result. Throws Failure.
BuiltSnippet buildSnippet(const Snippet& snippet, const Toolkit& toolkit);

/// The same for the link of other modules' units. `flags` are as for smeltcc.
BuiltSnippet linkUnits(const DeviceUnits& units, const Words& flags, const Toolkit& toolkit);

}  // namespace smelt::driver
