// The front door: `smelt run` and `smelt devices`.
#include <algorithm>
#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "tools/device_list.h"
#include "tools/driver/failure.h"
#include "tools/driver/run_cache.h"

namespace smelt::driver {
namespace {

[[noreturn]] void runProgram(const Words& words, const Toolkit& toolkit) {
  const auto dashes = std::ranges::find(words, "--");
  const Words arguments(dashes == words.end() ? dashes : dashes + 1, words.end());
  runCached(parseCommandLine({words.begin(), dashes}), toolkit, arguments);
}

int run(int argc, char** argv) {
  const Toolkit toolkit = findToolkit(argv[0]);
  CLI::App app("Runs CUDA programs on the best device present.", "smelt");
  app.set_version_flag("--version", "Smelt " + toolkit.version);
  const CLI::App* runCommand =
      app.add_subcommand("run", "Compile, cache and run: smelt run [FLAGS] FILE... [-- ARGS]")
          ->footer("FLAGS are those of smeltcc. ARGS go to the program.");
  const CLI::App* devicesCommand = app.add_subcommand("devices", "List the devices, default first");
  app.require_subcommand(0, 1);

  // nvcc's syntax is not CLI11's, so `run` keeps its words, unless they ask for help.
  Words runWords;
  if (argc > 2 && argv[1] == runCommand->get_name()) {
    runWords.assign(argv + 2, argv + argc);
    if (runWords[0] != "--help" && runWords[0] != "-h") argc = 2;
  }
  CLI11_PARSE(app, argc, argv);

  if (runCommand->parsed()) runProgram(runWords, toolkit);
  if (devicesCommand->parsed()) {
    listDevices(std::cout);
  } else {
    std::cout << app.help();
  }
  return 0;
}

}  // namespace
}  // namespace smelt::driver

int main(int argc, char** argv) {
  return smelt::driver::reportingFailures("smelt", [&] { return smelt::driver::run(argc, argv); });
}
