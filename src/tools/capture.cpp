#include "tools/capture.h"

#include <cstdlib>

#include <llvm/ADT/StringRef.h>

#include "tools/driver/failure.h"
#include "tools/driver/trial.h"

namespace smelt::driver {
namespace {

namespace fs = std::filesystem;

void checkDestination(const Path& trace) {
  const std::string name = "'" + trace.string() + "'";
  if (trace.extension() != ".gputrace") {
    throw Failure("--capture needs a name that ends in .gputrace, not " + name);
  }
  if (fs::exists(fs::symlink_status(trace))) {
    throw Failure(name + " exists; remove it, or give --capture another name");
  }
  if (!fs::is_directory(fs::absolute(trace).parent_path())) {
    throw Failure("the folder of " + name + " does not exist");
  }
}

/// Asks another process: this one has yet to fork, which is unsafe once a GPU's driver is running.
void checkDevice(const Toolkit& toolkit) {
  const std::string device = firstLineOf({toolkit.executable, "devices"});
  if (device.starts_with("metal ")) return;
  const std::string backend = device.substr(0, device.find(' '));
  throw Failure("--capture records only Metal, but " +
                (device.empty() ? "no device is usable" : "the program would run on " + backend) +
                "; see `smelt devices`");
}

}  // namespace

std::optional<Path> takeCaptureOption(Words& flags) {
  std::optional<Path> trace;
  Words others;
  for (size_t at = 0; at < flags.size(); ++at) {
    llvm::StringRef flag = flags[at];
    if (flag.consume_front("--capture=")) {
      trace = flag.str();
    } else if (flag != "--capture") {
      others.push_back(flags[at]);
    } else if (++at < flags.size()) {
      trace = flags[at];
    } else {
      throw Failure("'--capture' needs a value");
    }
  }
  flags = std::move(others);
  return trace;
}

void requestCapture(const Path& trace, const Toolkit& toolkit) {
  checkDestination(trace);
  checkDevice(toolkit);
  setenv("SMELT_CAPTURE", fs::absolute(trace).c_str(), 1);
  // Metal reads this as it loads, so the program cannot set it for itself.
  setenv("MTL_CAPTURE_ENABLED", "1", 1);
}

}  // namespace smelt::driver
