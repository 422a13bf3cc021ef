// The front door: `smelt run`, `smelt translate`, `smelt check`, `smelt devices` and `smelt
// selftest`.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>

#include "tools/capture.h"
#include "tools/device_list.h"
#include "tools/driver/failure.h"
#include "tools/driver/run_cache.h"
#include "tools/selftest/selftest.h"
#include "tools/translate_commands.h"

namespace smelt::driver {
namespace {

[[noreturn]] void runProgram(const Words& words, const Toolkit& toolkit) {
  const auto dashes = std::ranges::find(words, "--");
  const Words arguments(dashes == words.end() ? dashes : dashes + 1, words.end());
  Words flags(words.begin(), dashes);
  const std::optional<Path> trace = takeCaptureOption(flags);
  if (std::erase(flags, "--profile") != 0) setenv("SMELT_PROFILE", "1", 1);
  const Options options = parseCommandLine(flags);
  if (trace) requestCapture(*trace, toolkit);
  runCached(options, toolkit, arguments);
}

const CLI::App* addSelfTestCommand(CLI::App& app, SelfTest& request) {
  constexpr int secondsInADay = 24 * 60 * 60;
  CLI::App* command = app.add_subcommand(
      "selftest", "Run the conformance programs on the default device, and print a report");
  command->add_option("CASE", request.names, "Only these, each as AREA, NAME or AREA/NAME");
  command->add_flag("--list", request.onlyList, "List the cases, and run none");
  command->add_option("--time-limit", request.secondsForEach, "Seconds for each program's run")
      ->capture_default_str()
      ->check(CLI::Range(1, secondsInADay));
  command->add_option("--cases", request.folder, "A folder of AREA/NAME.cu and AREA/NAME.expected");
  return command;
}

const CLI::App* addTranslateCommand(CLI::App& app, TranslateRequest& request) {
  using translate::HostLanguage;
  CLI::App* command = app.add_subcommand("translate", "Turn a CUDA project into a Metal project");
  command->add_option("-i,--input", request.input, "A source file, or a folder")->required();
  command->add_option("-o,--output", request.output.folder, "The project's folder")->required();
  const auto choose = [&](const std::string& name) {
    request.output.language = name == "objc" ? HostLanguage::ObjectiveC : HostLanguage::Swift;
  };
  command->add_option_function<std::string>("-l,--language", choose, "The host code's language")
      ->check(CLI::IsMember({"swift", "objc"}))
      ->default_str("swift");
  command->add_option("-c,--config", request.config, "A TOML file of settings");
  command->add_flag("--force", request.output.overwritesEdits,
                    "Overwrite files that you have edited");
  return command;
}

const CLI::App* addCheckCommand(CLI::App& app, TranslateRequest& request) {
  CLI::App* command =
      app.add_subcommand("check", "Report what would not port to an Apple GPU, or be slow on one");
  command->add_option("PATH", request.input, "A source file, or a folder")->required();
  command->add_option("-c,--config", request.config, "A TOML file of settings, as for translate");
  command->add_flag("--json", request.asJson, "Print JSON");
  return command;
}

int run(int argc, char** argv) {
  const Toolkit toolkit = findToolkit(argv[0]);
  CLI::App app("Runs CUDA programs on the best device present.", "smelt");
  app.footer(
      "The best is Metal, else a Vulkan GPU, else the CPU.\n"
      "SMELT_BACKEND=metal|vulkan|cpu chooses another.");
  app.set_version_flag("--version", "Smelt " + toolkit.version);
  const CLI::App* runCommand =
      app.add_subcommand("run", "Compile, cache and run: smelt run [FLAGS] FILE... [-- ARGS]")
          ->footer(
              "FLAGS are those of smeltcc. ARGS go to the program.\n"
              "--check runs on the CPU, and reports bad accesses, races and divergent barriers.\n"
              "--profile prints the time that each kernel took.\n"
              "--capture FILE.gputrace records the run on Metal, for Xcode's GPU profiler.");
  TranslateRequest translation;
  const CLI::App* translateCommand = addTranslateCommand(app, translation);
  const CLI::App* checkCommand = addCheckCommand(app, translation);
  const CLI::App* devicesCommand = app.add_subcommand("devices", "List the devices, default first");
  SelfTest selfTest = {.folder = toolkit.selfTestFolder};
  const CLI::App* selfTestCommand = addSelfTestCommand(app, selfTest);
  app.require_subcommand(0, 1);

  // nvcc's syntax is not CLI11's, so `run` keeps its words, unless they ask for help.
  Words runWords;
  if (argc > 2 && argv[1] == runCommand->get_name()) {
    runWords.assign(argv + 2, argv + argc);
    if (runWords[0] != "--help" && runWords[0] != "-h") argc = 2;
  }
  CLI11_PARSE(app, argc, argv);

  if (runCommand->parsed()) runProgram(runWords, toolkit);
  if (translateCommand->parsed()) return runTranslate(translation, toolkit);
  if (checkCommand->parsed()) return runCheck(translation, toolkit);
  if (selfTestCommand->parsed()) return runSelfTest(selfTest, toolkit);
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
