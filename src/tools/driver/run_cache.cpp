#include "tools/driver/run_cache.h"

#include <llvm/ADT/STLExtras.h>

#include "tools/driver/build.h"
#include "tools/driver/cache.h"
#include "tools/driver/failure.h"
#include "tools/driver/link.h"
#include "tools/driver/process.h"

namespace smelt::driver {

void runCached(Options options, const Toolkit& toolkit, const Words& arguments) {
  if (options.goal != Goal::Program || options.shared || !options.output.empty()) {
    throw Failure("`smelt run` builds a program in its cache; for other outputs use smeltcc");
  }
  const auto first = std::ranges::find(options.inputs, Input::Kind::File, &Input::kind);
  if (first == options.inputs.end()) throw Failure("no input files");

  // It is held until the program has started, so no other run replaces that in between.
  const CacheEntry entry("programs-1", options.words, toolkit);
  options.output = entry.folder() / "bin" / Path(first->text).stem();
  if (options.keep || !entry.isCurrent()) {
    entry.rebuild([&] {
      std::filesystem::create_directory(entry.folder() / "bin");
      Words files;
      for (const auto& [path, use] : build(options, toolkit)) files.push_back(path);
      for (const Path& path : linkInputs(options)) files.push_back(path);
      return files;
    });
  }

  Words command = {options.output};
  llvm::append_range(command, options.runArguments);
  llvm::append_range(command, arguments);
  execute(command);
}

}  // namespace smelt::driver
