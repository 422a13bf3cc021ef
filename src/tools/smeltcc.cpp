// The compiler, with nvcc's command line. It is also hipcc, hipconfig and smelt-link.
#include <iomanip>
#include <iostream>

#include <llvm/ADT/STLExtras.h>

#include "tools/driver/build.h"
#include "tools/driver/failure.h"
#include "tools/driver/hipcc.h"
#include "tools/driver/identity.h"
#include "tools/driver/link.h"
#include "tools/driver/option_table.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

void printHelp() {
  std::cout << "Usage: smeltcc [OPTION]... FILE...\n"
               "Compiles and links .cu, .hip, .cpp, .c, .o and .a files, with nvcc's options.\n"
               "The result runs on Metal, on Vulkan and on the CPU.\n\n";
  for (const Option& option : optionTable()) {
    if (option.help.empty()) continue;
    std::string names = "--" + std::string(option.longName);
    if (!option.shortName.empty()) names.insert(0, "-" + std::string(option.shortName) + ", ");
    if (option.takes != Takes::Nothing) names += option.takes == Takes::Value ? " X" : " X,...";
    std::cout << "  " << std::left << std::setw(42) << names << ' ' << option.help << '\n';
  }
  std::cout << "\nOptions that only tune NVIDIA's tools are accepted and have no effect.\n";
}

int run(const Options& options, const Toolkit& toolkit) {
  if (options.goal == Goal::Help) {
    printHelp();
  } else if (options.goal == Goal::Version) {
    std::cout << versionText(toolkit);
  } else if (options.goal == Goal::Architectures) {
    std::cout << "compute_70\n";
  } else {
    build(options, toolkit);
  }
  if (!options.run || options.goal != Goal::Program) return 0;
  Words command = options.runArguments;
  command.insert(command.begin(), std::filesystem::absolute(linkedOutput(options)));
  execute(command);
}

int runAs(const Path& name, const Words& arguments, const Toolkit& toolkit) {
  if (name == "smelt-link") execute(hostLinkCommand(arguments, toolkit));
  if (name == "hipconfig") {
    std::cout << hipSetting(arguments, toolkit);  // CMake would take a line break as part of it.
    return 0;
  }
  // Before the command line is judged: CMake asks with one that is wrong.
  if (llvm::is_contained(arguments, "-v") || llvm::is_contained(arguments, "--verbose")) {
    std::cerr << settingsText(toolkit);
  }
  return run(parseCommandLine(name == "hipcc" ? translateHipcc(arguments) : arguments), toolkit);
}

}  // namespace
}  // namespace smelt::driver

int main(int argc, char** argv) {
  using namespace smelt::driver;
  return reportingFailures("smeltcc", [&] {
    return runAs(Path(argv[0]).filename(), {argv + 1, argv + argc}, findToolkit(argv[0]));
  });
}
