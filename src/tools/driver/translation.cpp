#include "tools/driver/translation.h"

#include <deque>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/large_stack.h"
#include "tools/driver/listing.h"
#include "tools/driver/module.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

/// A child hands its dependencies back in this file: a digit for each use, the path, and a zero.
Path listBeside(const Path& result) { return result.string() + ".list"; }

std::string encode(const Dependencies& files) {
  std::string text;
  for (const auto& [path, use] : files) text += std::to_string(static_cast<int>(use)) + path + '\0';
  return text;
}

Dependencies decode(llvm::StringRef text) {
  Dependencies files;
  for (const llvm::StringRef entry : llvm::split(text, '\0')) {
    if (!entry.empty()) files.emplace(entry.drop_front(), static_cast<FileUse>(entry[0] - '0'));
  }
  return files;
}

std::optional<Dependencies> produce(const CompileJob& job, const Options& options,
                                    llvm::raw_pwrite_stream& out) {
  if (options.goal == Goal::Preprocessed || options.goal == Goal::DependencyRules) {
    return preprocess(job, out, llvm::errs());
  }
  if (options.goal == Goal::Modules) return buildModule(job, options, out, llvm::errs());
  if (options.goal != Goal::Listing) return compile(job, out, llvm::errs());
  const auto print = [&](const DeviceProgram& program) {
    printListing(options.listing, job.source, program, out);
  };
  return compileKernels(job, print, llvm::errs());
}

bool runFrontEnd(const CompileJob& job, const Options& options, const Path& result) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  const std::optional<Dependencies> files =
      onLargeStack([&] { return produce(job, options, out); });
  if (!files) return false;
  writeFile(result, bytes.str());
  writeFile(listBeside(result), encode(*files));
  return true;
}

size_t mostChildrenAtOnce(const Options& options) {
  // Children that list their headers, or the folders they search, would mix up their lines.
  const auto lists = [](llvm::StringRef flag) {
    return llvm::is_contained({"-v", "--verbose", "-Wp,-v", "-H", "-Wp,-H"}, flag);
  };
  if (llvm::any_of(options.hostFlags, lists) || llvm::any_of(options.compileFlags, lists)) return 1;
  return llvm::hardware_concurrency().compute_thread_count();
}

}  // namespace

CompileJob makeJob(const std::string& source, Language language, const Options& options,
                   const Toolkit& toolkit) {
  CompileJob job = {.source = source,
                    .language = language,
                    .clang = toolkit.clang,
                    .includeFolder = toolkit.includeFolder,
                    .device = options.device};
  job.device.options.deviceLibrary = toolkit.deviceLibrary;
  if (language != Language::C) job.flags.push_back("-std=" + options.standard);
  if (language == Language::Cuda) llvm::append_range(job.flags, options.cudaFlags);
  if (language == Language::Cuda && (options.hip || source.ends_with(".hip"))) {
    job.flags.insert(job.flags.end(), {"-include", "hip/hip_common.h"});
  }
  if (options.shared) job.flags.emplace_back("-fPIC");
  llvm::append_range(job.flags, options.compileFlags);
  for (const std::string& flag : options.hostFlags) {
    // One command line serves C and C++ files alike.
    const bool isOtherStandard = flag.starts_with("-std=") &&
                                 llvm::StringRef(flag).contains("++") == (language == Language::C);
    if (!isOtherStandard) job.flags.push_back(flag);
  }
  if (options.keep) job.keepPrefix = Path(options.keepFolder) / Path(source).stem();
  return job;
}

std::vector<Translation> translate(const Options& options, const Toolkit& toolkit,
                                   ScratchFolder& scratch) {
  const size_t mostAtOnce = mostChildrenAtOnce(options);
  std::vector<Translation> translations;
  std::deque<Child> children;
  for (const Input& input : options.inputs) {
    if (!input.language) continue;
    if (children.size() == mostAtOnce) {
      children.front().wait();
      children.pop_front();
    }
    const CompileJob job = makeJob(input.text, *input.language, options, toolkit);
    if (options.verbose) {
      llvm::errs() << "#$ compile " << job.source << " " << llvm::join(job.flags, " ") << "\n";
    }
    const Path result = scratch.newFile(Path(job.source).replace_extension(".o"));
    translations.push_back({job.source, result, {}});
    children.emplace_back("compiling '" + job.source + "'",
                          [&] { return runFrontEnd(job, options, result); });
  }
  for (Child& child : children) child.wait();
  for (Translation& translation : translations) {
    translation.dependencies = decode(readFile(listBeside(translation.result)));
  }
  return translations;
}

}  // namespace smelt::driver
