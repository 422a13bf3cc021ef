#include "tools/driver/identity.h"

#include "tools/driver/failure.h"

namespace smelt::driver {
namespace {

std::string quoted(const char* flag, const Path& path) {
  return std::string("\"") + flag + path.string() + '"';
}

}  // namespace

std::string versionText(const Toolkit& toolkit) {
  // CMake looks for the quoted words. Scripts take the version of CUDA from the last line, or from
  // the fourth, where nvcc has it.
  return "smeltcc: Smelt " + toolkit.version +
         ", a CUDA compiler\n"
         "It takes the options of \"nvcc: NVIDIA (R) Cuda compiler driver\",\n"
         "and is not a product of NVIDIA's.\n"
         "Cuda compilation tools, release 12.2, V12.2.0\n";
}

std::string settingsText(const Toolkit& toolkit) {
  const std::string libraries = quoted("-L", toolkit.root / "lib64");
  const std::string lines[] = {
      "TOP=" + toolkit.root.string(),
      "INCLUDES=" + quoted("-I", toolkit.includeFolder) + " " +
          quoted("-I", toolkit.includeFolder / "smelt/cccl") + " " +
          quoted("-I", toolkit.includeFolder / "cccl"),
      "LIBRARIES=" + libraries,
      "ARCHITECTURE=-arch compute_70",
      // CMake links as the line that repeats LIBRARIES does.
      quoted("", toolkit.root / "bin/smelt-link") + " " + libraries + " -lcudart_static",
  };
  // CMake misreads that line if only settings precede it.
  std::string text = "smeltcc: Smelt " + toolkit.version + "\n";
  for (const std::string& line : lines) text += "#$ " + line + "\n";
  return text;
}

std::string hipSetting(const Words& arguments, const Toolkit& toolkit) {
  const std::string question = arguments.size() == 1 ? arguments.front() : "";
  if (question == "--platform") return "nvidia";
  if (question == "--path" || question == "--rocmpath") return toolkit.root;
  if (question == "--version") return "6.0.0";
  throw Failure("hipconfig takes one of --platform, --path, --rocmpath and --version");
}

}  // namespace smelt::driver
