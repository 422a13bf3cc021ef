#include "tools/driver/device_link.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>

#include "compiler/frontend/device_units.h"
#include "compiler/large_stack.h"
#include "tools/driver/link.h"
#include "tools/driver/process.h"
#include "tools/driver/translation.h"

namespace smelt::driver {

std::optional<Path> linkDeviceCode(const Options& options, const Toolkit& toolkit,
                                   std::vector<Path> objects, ScratchFolder& scratch) {
  llvm::append_range(objects, linkInputs(options));
  DeviceUnits units;
  for (const Path& file : objects) units.read(file);
  if (units.empty()) return std::nullopt;

  const Path result = scratch.newFile("link.o");
  CompileJob job = makeJob(scratch.newFile("link.c"), Language::C, options, toolkit);
  job.flags.insert(job.flags.end(), {"-fPIC", "-w"});
  if (options.keep) job.keepPrefix = Path(options.keepFolder) / "a_dlink";
  Child("linking device code", [&] {
    llvm::SmallString<0> bytes;
    llvm::raw_svector_ostream out(bytes);
    if (!onLargeStack([&] { return linkDeviceUnits(job, units, out, llvm::errs()); })) return false;
    if (!bytes.empty()) writeFile(result, bytes.str());
    return true;
  }).wait();
  return std::filesystem::exists(result) ? std::optional(result) : std::nullopt;
}

}  // namespace smelt::driver
