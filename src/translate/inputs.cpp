#include "translate/inputs.h"

#include <set>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

#include "tools/driver/failure.h"
#include "tools/driver/host.h"
#include "tools/driver/translation.h"
#include "translate/openmp.h"
#include "translate/output.h"
#include "translate/source_files.h"

namespace smelt::translate {
namespace {

namespace fs = std::filesystem;
using driver::Failure;
using driver::Words;

constexpr const char* databaseName = "compile_commands.json";

/// How a file is compiled.
struct Command {
  Path folder;
  Words words;  ///< The compiler comes first.
};

bool hasExtension(const Path& file, const char* alternatives) {
  return llvm::Regex(std::string(R"(^\.()") + alternatives + ")$").match(file.extension().string());
}

bool isSource(const Path& file) { return hasExtension(file, R"(cu|hip|c|cc|cpp|cxx|c\+\+|C)"); }
bool isHeader(const Path& file) { return hasExtension(file, "cuh|h|hh|hpp|hxx"); }

/// A pattern may match the path, a folder on the way, or a name at any depth.
bool isExcluded(const Path& path, const Config& config) {
  for (llvm::StringRef text : config.exclude) {
    text.consume_front("./");
    text = text.rtrim('/');
    const bool isName = text.consume_front("**/") || !text.contains('/');
    auto pattern = llvm::GlobPattern::create(text);
    if (!pattern) throw Failure("bad pattern to exclude: " + llvm::toString(pattern.takeError()));
    Path leading;
    for (const Path& part : path) {
      leading /= part;
      if (pattern->match(leading.string()) || (isName && pattern->match(part.string())))
        return true;
    }
  }
  return false;
}

/// Leaves out what tools have made: hidden files, CMake's probes and earlier translations.
std::set<Path> filesUnder(const Path& root) {
  std::set<Path> files;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied);
  for (std::error_code ignored; entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "CMakeFiles" ||
        fs::exists(entry->path() / manifestName, ignored)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      files.insert(entry->path());
    }
  }
  return files;
}

Command commandOf(const llvm::json::Object& entry, const Path& database) {
  Command command = {database.parent_path() / entry.getString("directory").value_or("").str(),
                     driver::splitAsShell(entry.getString("command").value_or(""))};
  if (const llvm::json::Array* arguments = entry.getArray("arguments")) {
    command.words.clear();
    for (const auto& word : *arguments) command.words.emplace_back(word.getAsString().value_or(""));
  }
  if (command.words.empty() || !entry.getString("file")) {
    throw Failure(database.string() + ": an entry lacks its file or its command");
  }
  return command;
}

/// By source file. Of several commands for one file, the first counts.
std::map<Path, Command> readDatabase(const Path& database) {
  auto entries = llvm::json::parse(cleanText(driver::readFile(database)));
  if (!entries) throw Failure(database.string() + ": " + llvm::toString(entries.takeError()));
  const auto isObject = [](const llvm::json::Value& entry) { return entry.getAsObject(); };
  if (entries->getAsArray() == nullptr || !llvm::all_of(*entries->getAsArray(), isObject)) {
    throw Failure(database.string() + ": expected a list of commands");
  }
  std::map<Path, Command> commands;
  for (const llvm::json::Value& value : *entries->getAsArray()) {
    const llvm::json::Object& entry = *value.getAsObject();
    const Command command = commandOf(entry, database);
    commands.emplace(canonicalPath(command.folder / entry.getString("file")->str()), command);
  }
  return commands;
}

bool runs(const Command& command, const char* compiler) {
  // The first word may be a launcher, such as ccache.
  return llvm::any_of(llvm::ArrayRef(command.words).take_front(2),
                      [&](const Path& word) { return word.filename() == compiler; });
}

/// The options that decide what a source means, from the command line of any compiler.
Words meaningfulOptions(const Command& command) {
  static const llvm::Regex withValue(
      "^(-[IDU]|-isystem|-iquote|-include|-x|--?std|--include-path|--define-macro|--pre-include|"
      "--options-file|-optf|--?(fmad|prec-div|prec-sqrt|fp64|rdc|relocatable-device-code))=?(.*)$");
  static const llvm::Regex alone("^--?(use_fast_math|dc|device-c)$");
  const bool isNvcc = runs(command, "nvcc") || runs(command, "smeltcc");
  Words options;
  for (size_t at = 1; at < command.words.size(); ++at) {
    const std::string& word = command.words[at];
    if (alone.match(word)) options.push_back(word);
    if (word == "-fgpu-rdc") options.emplace_back("-rdc=true");
    llvm::SmallVector<llvm::StringRef> parts;
    if (!withValue.match(word, &parts) || word.starts_with("-include-pch")) continue;
    std::string name = parts[1].str();
    std::string value = parts.back().str();
    if (value.empty() && at + 1 < command.words.size()) value = command.words[++at];
    if (name == "-x" && value != "cu" && value != "cuda" && value != "hip") continue;
    if (name.ends_with("std") && !llvm::StringRef(value).contains("++")) continue;
    if (name == "-x") value = "cu";
    if (name == "-isystem" || name == "-iquote") name = "-I";
    if (name == "--options-file" || name == "-optf") value = command.folder / value;
    // nvcc splits a value at its commas.
    if (!isNvcc) value = llvm::join(llvm::split(value, ','), "\\,");
    options.insert(options.end(), {name, value});
  }
  return options;
}

/// Smelt's headers take the place of a toolkit's, and the system's are no part of a project.
bool isForeignFolder(const Path& folder) {
  return folder == "/usr/include" || fs::exists(folder / "cuda_runtime_api.h") ||
         fs::exists(folder / "hip/hip_runtime_api.h") || fs::exists(folder / "thrust/version.h");
}

/// Drops what concerns warnings, optimisation and linking.
Words keepMeaningful(const Words& flags, const Path& folder) {
  static const llvm::Regex kept(
      "^(-[DU]|-std=|-idirafter|-isysroot|-f(no-cxx-modules|(un)?signed-char))");
  Words result;
  for (size_t at = 0; at < flags.size(); ++at) {
    llvm::StringRef flag = flags[at];
    if (flag == "-include") {
      const Path beside = canonicalPath(folder / flags[++at]);
      result.push_back("--include=" + (fs::exists(beside) ? beside.string() : flags[at]));
    } else if (flag.consume_front("-I") || flag.consume_front("-isystem")) {
      const Path path = canonicalPath(folder / flag.str());
      if (!isForeignFolder(path)) result.push_back("-I" + path.string());
    } else if (kept.match(flag)) {
      result.emplace_back(flag);
    }
  }
  return result;
}

class JobFinder {
 public:
  JobFinder(const Input& input, Findings& findings)
      : input_(input), root_(rootOf(input)), findings_(findings) {}

  Jobs find() {
    const bool isFolder = fs::is_directory(input_.path);
    const std::set<Path> files =
        isFolder ? filesUnder(root_) : std::set{root_ / input_.path.filename()};
    readCommands(files);
    guessHeaderFolders(files);
    std::vector<CompileJob> jobs;
    for (const Path& file : files) {
      const Path relative = file.lexically_relative(root_);
      if (isFolder && (!isSource(file) || isExcluded(relative, input_.config))) continue;
      if (const auto listed = commands_.find(canonicalPath(file)); listed != commands_.end()) {
        jobs.push_back(jobFor(file, listed->second));
      } else if (commands_.empty()) {
        jobs.push_back(jobFor(file, {root_, {}}));
        llvm::append_range(jobs.back().flags, guessedFlags_);
      } else {
        findings_.push_back({{relative, 1},
                             Finding::Kind::Unsupported,
                             relative,
                             std::string("left out, since ") + databaseName + " does not list it"});
      }
    }
    if (jobs.empty()) throw Failure("'" + input_.path.string() + "' holds no source to translate");
    Jobs found = {std::move(jobs), commands_.empty()};
    chooseOpenMp(found);
    return found;
  }

 private:
  /// The flag may lie within another, as in -Xcompiler=-O2,-fopenmp.
  void chooseOpenMp(Jobs& jobs) const {
    std::string flags = llvm::join(input_.config.flags, " ");
    for (const CompileJob& job : jobs.all) {
      if (const auto listed = commands_.find(canonicalPath(job.source)); listed != commands_.end())
        flags += " " + llvm::join(listed->second.words, " ");
    }
    if (llvm::StringRef(flags).contains("-fno-openmp")) {
      jobs.mayNeedOpenMp = false;
    } else if (llvm::Regex("-fopenmp([^-]|$)").match(flags)) {
      enableOpenMp(jobs);
    }
  }

  /// Takes the nearest database that knows any of the files: a copied one knows none.
  void readCommands(const std::set<Path>& files) {
    std::vector<Path> databases = {root_ / databaseName, root_ / "build" / databaseName};
    llvm::copy_if(files, std::back_inserter(databases),
                  [](const Path& file) { return file.filename() == databaseName; });
    const auto isListed = [&](const Path& file) { return commands_.contains(canonicalPath(file)); };
    for (const Path& database : databases) {
      if (fs::exists(database)) commands_ = readDatabase(database);
      if (llvm::any_of(files, isListed)) return;
    }
    commands_.clear();
  }

  /// Only quoted includes search them all, since a header of the project's may share a name with
  /// one of the system's.
  void guessHeaderFolders(const std::set<Path>& files) {
    std::set<Path> folders = {root_};
    for (const Path& file : files) {
      if (!isHeader(file) || isExcluded(file.lexically_relative(root_), input_.config)) continue;
      for (Path folder = file.parent_path(); folders.insert(folder).second;) {
        folder = folder.parent_path();
      }
    }
    if (fs::is_directory(root_ / "include")) folders.insert(root_ / "include");
    for (const Path& folder : folders) {
      // Quoted folders come first in a search, and must not outrank those that the config names.
      const bool isPublic = folder.filename() == "include" || folder.filename() == "inc" ||
                            !input_.config.includePaths.empty();
      if (isForeignFolder(folder)) continue;
      guessedFlags_.push_back((isPublic ? "-I" : "-iquote") + folder.string());
    }
  }

  CompileJob jobFor(const Path& file, const Command& command) const {
    const Config& config = input_.config;
    Words words = meaningfulOptions(command);
    llvm::append_range(words, config.flags);
    driver::Options options =
        driver::withHostFlags(driver::parseCommandLine(words), input_.toolkit);
    if (config.fp64) options.device.options.fp64 = *config.fp64;
    for (const std::string& define : config.defines) options.compileFlags.push_back("-D" + define);
    for (const Path& path : config.includePaths)
      options.compileFlags.push_back("-I" + path.string());

    // hipcc, and nvcc with -x cu, take kernels in a file of any name.
    const std::string text = readText(file);
    const bool hasKernels = llvm::Regex("__global__|<<<|hipLaunchKernelGGL").match(text);
    const bool isPlain = isSource(file) && !hasExtension(file, "cu|hip");
    options.hip |= runs(command, "hipcc") || llvm::StringRef(text).contains("hip/hip_runtime.h");
    Language language = hasExtension(file, "c") ? Language::C : Language::Cxx;
    if (!isPlain || options.language == Language::Cuda ||
        (language == Language::Cxx && (options.hip || hasKernels))) {
      language = Language::Cuda;
    }

    CompileJob job = driver::makeJob(file, language, options, input_.toolkit);
    job.flags = keepMeaningful(job.flags, command.folder);
    job.flags.insert(job.flags.end(), {"-w", "-fno-caret-diagnostics", "-gline-tables-only",
                                       "-ffile-compilation-dir=.",
                                       "-ffile-prefix-map=" + (root_ / "").string() + "="});
    job.files = cleanFiles();
    return job;
  }

  const Input& input_;
  Path root_;
  Findings& findings_;
  std::map<Path, Command> commands_;
  Words guessedFlags_;
};

}  // namespace

Path rootOf(const Input& input) {
  if (!fs::exists(input.path)) throw Failure("'" + input.path.string() + "' does not exist");
  return canonicalPath(fs::is_directory(input.path) ? input.path : input.path.parent_path());
}

Jobs findJobs(const Input& input, Findings& findings) { return JobFinder(input, findings).find(); }

void enableOpenMp(Jobs& jobs) {
  for (CompileJob& job : jobs.all) job.flags.emplace_back(openMpFlag);
  jobs.mayNeedOpenMp = false;
}

}  // namespace smelt::translate
