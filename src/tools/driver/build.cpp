#include "tools/driver/build.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "tools/driver/device_link.h"
#include "tools/driver/failure.h"
#include "tools/driver/host.h"
#include "tools/driver/link.h"
#include "tools/driver/make_rule.h"
#include "tools/driver/process.h"
#include "tools/driver/translation.h"

namespace smelt::driver {
namespace {

Path outputOr(const Options& options, const Path& usualName) {
  return options.output.empty() ? options.outputFolder / usualName : Path(options.output);
}

bool makesFileForEachSource(const Options& options) {
  return options.goal == Goal::Objects || options.goal == Goal::Modules;
}

Path productName(const Options& options, const std::string& source) {
  return Path(source).filename().replace_extension(
      options.goal == Goal::Modules ? options.moduleSuffix : ".o");
}

void checkInputs(const Options& options) {
  size_t files = 0;
  size_t sources = 0;
  for (const Input& input : options.inputs) {
    if (input.kind != Input::Kind::File) continue;
    ++files;
    if (input.language) ++sources;
    std::error_code ignored;
    if (!std::filesystem::exists(input.text, ignored)) {
      throw Failure("no such file: '" + input.text + "'");
    }
    if (std::filesystem::equivalent(input.text, options.output, ignored)) {
      throw Failure("the output would overwrite the input '" + input.text + "'");
    }
  }
  if (files == 0) throw Failure("no input files; --help lists the options");
  const auto isCuda = [](const Input& input) { return input.language == Language::Cuda; };
  if (options.goal == Goal::Listing && llvm::none_of(options.inputs, isCuda)) {
    throw Failure("--emit needs a CUDA source file");
  }
  if (options.goal == Goal::Modules &&
      std::cmp_not_equal(llvm::count_if(options.inputs, isCuda), files)) {
    throw Failure("-" + options.moduleSuffix.substr(1) + " takes only CUDA source files");
  }
  if (makesFileForEachSource(options) && sources > 1 && !options.output.empty()) {
    throw Failure("-o names one file, but -" +
                  (options.goal == Goal::Modules ? options.moduleSuffix.substr(1) : "c") +
                  " makes one for each source");
  }
}

/// The product of a device link that has nothing to join.
Path emptyObject(Options options, const Toolkit& toolkit, ScratchFolder& scratch) {
  options.inputs = {{Input::Kind::File, "/dev/null", Language::C}};
  options.hostFlags.emplace_back("-w");
  return translate(options, toolkit, scratch).front().result;
}

void writeRules(const Options& options, const std::vector<Translation>& translations) {
  std::map<Path, std::string> files;
  for (const Translation& each : translations) {
    Path target = options.outputFolder / productName(options, each.source);
    Path file = options.output.empty() ? "-" : options.output;
    if (options.goal != Goal::DependencyRules) {
      target = outputOr(options, productName(options, each.source));
      file = Path(target).replace_extension(".d");
    }
    if (!options.rules.file.empty()) file = options.rules.file;
    files[file] += makeRule(options.rules, target, each.source, each.dependencies);
  }
  for (const auto& [file, text] : files) writeFile(file, text);
}

void runStep(const Options& options, const Words& command) {
  if (options.verbose) llvm::errs() << "#$ " << llvm::join(command, " ") << "\n";
  runTool(command);
}

bool asksForDebugging(const Options& options) {
  bool asks = false;
  for (const std::string& flag :
       llvm::concat<const std::string>(options.compileFlags, options.hostFlags)) {
    if (flag.starts_with("-g") && !flag.starts_with("-gno-")) asks = flag != "-g0";
  }
  return asks;
}

void join(Options options, const Toolkit& toolkit, const std::vector<Translation>& translations,
          ScratchFolder& scratch) {
  std::vector<Path> objects;
  objects.reserve(translations.size());
  for (const Translation& each : translations) objects.push_back(each.result);
  const std::optional<Path> deviceLink = options.goal == Goal::Archive
                                             ? std::nullopt
                                             : linkDeviceCode(options, toolkit, objects, scratch);
  if (options.goal == Goal::DeviceLink) {
    install(deviceLink ? *deviceLink : emptyObject(options, toolkit, scratch),
            outputOr(options, "a_dlink.o"));
    return;
  }
  if (deviceLink) {
    options.inputs.insert(options.inputs.begin(), {Input::Kind::File, *deviceLink, {}});
  }
  const Path output = linkedOutput(options);
  const Path draft = scratch.newFile(output);
  const Words command = options.goal == Goal::Archive
                            ? archiveCommand(options, toolkit, objects, draft)
                            : linkCommand(options, toolkit, objects, draft);
  runStep(options, command);
  install(draft, output);
  // A Mac's program only points to its objects' debug information, and ours are about to go.
  if (options.goal == Goal::Program && !objects.empty() && targetsApple(options) &&
      asksForDebugging(options) && std::filesystem::is_regular_file(output)) {
    runStep(options, {toolkit.debugLinker, std::filesystem::absolute(output)});
  }
}

Dependencies produce(const Options& options, const Toolkit& toolkit) {
  ScratchFolder scratch;
  if (options.keep && !options.keepFolder.empty()) {
    std::filesystem::create_directories(options.keepFolder);
  }
  const std::vector<Translation> translations = translate(options, toolkit, scratch);
  if (options.goal == Goal::DependencyRules || options.rules.whileCompiling) {
    writeRules(options, translations);
  }
  Dependencies all;
  std::string text;
  const bool makesText = options.goal == Goal::Preprocessed || options.goal == Goal::Listing;
  for (const Translation& each : translations) {
    all.insert(each.dependencies.begin(), each.dependencies.end());
    if (makesFileForEachSource(options)) {
      install(each.result, outputOr(options, productName(options, each.source)));
    }
    if (makesText) text += readFile(each.result);
  }
  if (makesText) writeFile(options.output.empty() ? "-" : options.output, text);
  if (llvm::is_contained({Goal::Program, Goal::Archive, Goal::DeviceLink}, options.goal)) {
    join(options, toolkit, translations, scratch);
  }
  return all;
}

}  // namespace

Dependencies build(const Options& options, const Toolkit& toolkit) {
  checkInputs(options);
  const InterruptGuard guard;
  return produce(withHostFlags(options, toolkit), toolkit);
}

Path linkedOutput(const Options& options) {
  return outputOr(options, options.goal == Goal::Archive ? "a.a" : "a.out");
}

}  // namespace smelt::driver
