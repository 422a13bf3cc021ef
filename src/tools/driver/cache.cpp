// An entry is a folder named after the request. It holds a manifest: a digest of the result and
// of the files that went into it, then their paths, each followed by a zero byte.
#include "tools/driver/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "tools/driver/failure.h"
#include "tools/driver/process.h"

namespace smelt::driver {
namespace {

namespace fs = std::filesystem;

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

std::string requestDigest(const Words& request, const Toolkit& toolkit) {
  Digest digest;
  digest.add(toolkit.executable.string());
  digest.add(fs::current_path().string());
  digest.add(llvm::sys::getHostCPUName());  // For `native`, where machines share a home folder.
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                           "SDKROOT", "DEVELOPER_DIR", "MACOSX_DEPLOYMENT_TARGET"}) {
    digest.add(environment(name));
  }
  for (const std::string& word : request) digest.add(word);
  return digest.text();
}

std::string contentDigest(const Path& folder, const Words& files, const Toolkit& toolkit) {
  Digest digest;
  digest.add(folder.string());  // In a copy of the cache, `files` names the original's results.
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
    digest.add(llvm::sys::fs::can_execute(file) ? "program" : "");
    if (buffer) digest.add((*buffer)->getBuffer());
  }
  return digest.text();
}

bool changedSince(const std::string& file, fs::file_time_type start) {
  std::error_code missing;
  return fs::is_regular_file(file, missing) && fs::last_write_time(file, missing) >= start;
}

[[noreturn]] void failToWrite(const Path& folder, const std::string& reason) {
  throw Failure("cannot write to '" + folder.string() + "': " + reason +
                "; name another folder in SMELT_CACHE_DIR");
}

/// All that a build has left in an entry's folder, and below it.
Words resultsIn(const Path& folder) {
  Words files;
  for (const fs::directory_entry& each : fs::recursive_directory_iterator(folder)) {
    if (each.is_regular_file()) files.push_back(each.path());
  }
  return files;
}

}  // namespace

CacheEntry::CacheEntry(const char* kind, const Words& request, const Toolkit& toolkit)
    : toolkit_(toolkit), folder_(cacheFolder() / kind / requestDigest(request, toolkit)) {
  std::error_code problem;
  fs::create_directories(folder_, problem);
  lock_ = open((folder_ / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  if (lock_ < 0 && !problem) problem.assign(errno, std::generic_category());
  // A cache that cannot be written still serves what it holds.
  if (lock_ < 0) lock_ = open((folder_ / "lock").c_str(), O_RDONLY | O_CLOEXEC);
  if (lock_ < 0) failToWrite(folder_, problem.message());
  if (llvm::sys::RetryAfterSignal(-1, flock, lock_, LOCK_EX) != 0) {
    const std::string reason = std::strerror(errno);
    close(lock_);
    throw Failure("cannot lock '" + folder_.string() + "': " + reason);
  }
}

CacheEntry::~CacheEntry() { close(lock_); }

bool CacheEntry::isCurrent() const {
  const auto manifest = llvm::MemoryBuffer::getFile((folder_ / "manifest").string());
  if (!manifest) return false;
  const auto [digest, paths] = (*manifest)->getBuffer().split('\0');
  Words files;
  for (const llvm::StringRef path : llvm::split(paths, '\0')) {
    if (!path.empty()) files.emplace_back(path);
  }
  return digest == contentDigest(folder_, files, toolkit_);
}

void CacheEntry::rebuild(const std::function<Words()>& build) const {
  if (access(folder_.c_str(), W_OK) != 0) failToWrite(folder_, std::strerror(errno));
  for (const Path& old : std::vector<Path>(fs::directory_iterator(folder_), {})) {
    if (old.filename() != "lock") fs::remove_all(old);
  }
  const auto start = fs::file_time_type::clock::now();
  const Words inputs = build();
  Words files = resultsIn(folder_);
  llvm::append_range(files, inputs);
  std::string text = contentDigest(folder_, files, toolkit_) + '\0';
  // The result may hold the old text of a file that was saved meanwhile.
  if (llvm::any_of(inputs, [&](const auto& file) { return changedSince(file, start); })) return;
  for (const std::string& file : files) text += file + '\0';
  writeFile(folder_ / "manifest", text);
}

}  // namespace smelt::driver
