// An entry is a folder named after the command. It holds the program, and a manifest: a digest of
// the files that went into the program, then their paths, each followed by a zero byte.
#include "tools/driver/run_cache.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstring>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "tools/driver/build.h"
#include "tools/driver/failure.h"
#include "tools/driver/link.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

namespace fs = std::filesystem;

/// The number changes with the format of an entry.
constexpr const char* entriesFolder = "programs-1";

class Digest {
 public:
  void add(llvm::StringRef text) {
    hash_.update(std::to_string(text.size()) + ":");
    hash_.update(text);
  }

  std::string text() { return llvm::toHex(hash_.final<16>(), /*LowerCase=*/true); }

 private:
  llvm::BLAKE3 hash_;
};

Path cacheFolder() {
  const std::string chosen = environment("SMELT_CACHE_DIR");
  if (!chosen.empty()) return fs::absolute(chosen);
  llvm::SmallString<128> folder;
  // On a Mac, LLVM's choice is a temporary folder and not the one that the runtime uses.
  const bool isMac = llvm::Triple(llvm::sys::getProcessTriple()).isOSDarwin();
  if (!(isMac ? llvm::sys::path::home_directory : llvm::sys::path::cache_directory)(folder)) {
    throw Failure("there is no folder for the cache; name one in SMELT_CACHE_DIR");
  }
  return Path(folder.str().str()) / (isMac ? "Library/Caches/smelt" : "smelt");
}

std::string commandDigest(const Options& options, const Toolkit& toolkit) {
  Digest digest;
  digest.add(toolkit.executable.string());
  digest.add(fs::current_path().string());
  digest.add(llvm::sys::getHostCPUName());  // For `native`, where machines share a home folder.
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                           "SDKROOT", "DEVELOPER_DIR", "MACOSX_DEPLOYMENT_TARGET"}) {
    digest.add(environment(name));
  }
  for (const std::string& word : options.words) digest.add(word);
  return digest.text();
}

std::string contentDigest(const Words& files, const Toolkit& toolkit) {
  Digest digest;
  std::error_code ignored;
  // The compiler is too large to read on each run.
  for (const Path& part : {toolkit.executable, toolkit.deviceLibrary, toolkit.clang}) {
    const auto written = fs::last_write_time(part, ignored).time_since_epoch().count();
    digest.add(std::to_string(static_cast<int64_t>(written)));
    digest.add(std::to_string(fs::file_size(part, ignored)));
  }
  for (const std::string& file : files) {
    const auto buffer = llvm::MemoryBuffer::getFile(file);
    digest.add(std::to_string(buffer.getError().value()));
    if (buffer) digest.add((*buffer)->getBuffer());
  }
  return digest.text();
}

bool isCurrent(const Path& manifest, const Toolkit& toolkit) {
  if (!fs::exists(manifest)) return false;
  const std::string text = readFile(manifest);
  const auto [digest, paths] = llvm::StringRef(text).split('\0');
  Words files;
  for (const llvm::StringRef path : llvm::split(paths, '\0')) {
    if (!path.empty()) files.emplace_back(path);
  }
  return digest == contentDigest(files, toolkit);
}

bool changedSince(const std::string& file, fs::file_time_type start) {
  std::error_code missing;
  return fs::is_regular_file(file, missing) && fs::last_write_time(file, missing) >= start;
}

void rebuild(const Options& options, const Toolkit& toolkit, const Path& manifest) {
  fs::remove(manifest);
  const auto start = fs::file_time_type::clock::now();
  Words files;
  for (const auto& [path, use] : build(options, toolkit)) files.push_back(path);
  for (const Path& path : linkInputs(options)) files.push_back(path);
  std::string text = contentDigest(files, toolkit) + '\0';
  for (const std::string& file : files) {
    // The program may hold the old text of a file that was saved meanwhile.
    if (changedSince(file, start)) return;
    text += file + '\0';
  }
  writeFile(manifest, text);
}

/// The lock lasts until the program has started, so no other run replaces it in between.
void lockUntilExec(const Path& path) {
  const int file = open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  if (file < 0 || flock(file, LOCK_EX) != 0) {
    throw Failure("cannot lock '" + path.string() + "': " + std::strerror(errno));
  }
}

}  // namespace

void runCached(Options options, const Toolkit& toolkit, const Words& arguments) {
  if (options.goal != Goal::Program || options.shared || !options.output.empty()) {
    throw Failure("`smelt run` builds a program in its cache; for other outputs use smeltcc");
  }
  const auto first = std::ranges::find(options.inputs, Input::Kind::File, &Input::kind);
  if (first == options.inputs.end()) throw Failure("no input files");

  const Path entry = cacheFolder() / entriesFolder / commandDigest(options, toolkit);
  std::error_code error;
  fs::create_directories(entry / "bin", error);
  if (error) {
    throw Failure("cannot make '" + entry.string() + "': " + error.message() +
                  "; name another folder in SMELT_CACHE_DIR");
  }
  lockUntilExec(entry / "lock");
  options.output = entry / "bin" / Path(first->text).stem();
  const Path manifest = entry / "manifest";
  if (options.keep || !fs::exists(options.output) || !isCurrent(manifest, toolkit)) {
    rebuild(options, toolkit, manifest);
  }

  Words command = {options.output};
  llvm::append_range(command, options.runArguments);
  llvm::append_range(command, arguments);
  execute(command);
}

}  // namespace smelt::driver
