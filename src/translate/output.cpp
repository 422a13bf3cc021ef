#include "translate/output.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SHA256.h>

#include "tools/driver/failure.h"
#include "tools/driver/files.h"
#include "translate/source_files.h"

namespace smelt::translate {
namespace {

namespace fs = std::filesystem;
using driver::Failure;
using Hashes = std::map<std::string, std::string>;

constexpr int manifestVersion = 1;

std::string hashOf(const std::string& text) {
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(text)), /*LowerCase=*/true);
}

/// JSON holds only UTF-8, and a path may be anything.
std::string keyOf(const std::string& path) {
  return llvm::json::isUTF8(path) ? path : llvm::json::fixUTF8(path);
}

/// Without one that it can read, every file in the folder counts as the user's.
Hashes readManifest(const Path& folder, bool overwritesEdits) {
  const Path file = folder / manifestName;
  if (!fs::is_regular_file(file)) return {};
  const auto manifest = llvm::expectedToOptional(llvm::json::parse(driver::readFile(file)));
  const llvm::json::Object* fields = manifest ? manifest->getAsObject() : nullptr;
  if (fields == nullptr || fields->getObject("files") == nullptr) return {};
  if (fields->getInteger("version") != manifestVersion) {
    if (overwritesEdits) return {};
    throw Failure("another version of Smelt wrote '" + folder.string() + "'; --force replaces it");
  }
  Hashes hashes;
  for (const auto& [path, hash] : *fields->getObject("files")) {
    if (isWithin(canonicalPath(folder / path.str()), folder)) {
      hashes.emplace(path.str(), hash.getAsString().value_or(""));
    }
  }
  return hashes;
}

std::string manifestOf(const Files& files) {
  llvm::json::Object hashes;
  for (const auto& [path, text] : files) hashes[keyOf(path)] = hashOf(text);
  return llvm::formatv("{0:2}\n", llvm::json::Value(llvm::json::Object{
                                      {"version", manifestVersion}, {"files", std::move(hashes)}}));
}

bool holds(const Path& file, const std::string& hash) {
  return fs::is_regular_file(file) && hashOf(driver::readFile(file)) == hash;
}

void checkRoom(const Path& file) {
  if (fs::is_directory(file)) throw Failure("'" + file.string() + "' is a folder");
  Path above = file.parent_path();
  while (!fs::exists(above)) above = above.parent_path();
  if (!fs::is_directory(above)) throw Failure("'" + above.string() + "' is not a folder");
}

void removeWithEmptyFolders(Path path, const Path& folder) {
  std::error_code notEmpty;
  while (path != folder && fs::remove(path, notEmpty)) path = path.parent_path();
}

}  // namespace

void writeFiles(const Files& files, const Path& folder, bool overwritesEdits) {
  Hashes earlier = readManifest(folder, overwritesEdits);
  std::vector<std::pair<Path, std::string_view>> changes;
  std::string edited;
  for (const auto& [path, text] : files) {
    const Path file = folder / path;
    const auto recorded = earlier.extract(keyOf(path));
    if (holds(file, hashOf(text))) continue;
    checkRoom(file);
    if (fs::exists(file) && !(recorded && holds(file, recorded.mapped()))) edited += "\n  " + path;
    changes.emplace_back(file, text);
  }
  if (!edited.empty() && !overwritesEdits) {
    throw Failure("nothing was written, since these files in '" + folder.string() +
                  "' have been edited; --force overwrites them:" + edited);
  }
  const std::string manifest = manifestOf(files);
  changes.emplace_back(folder / manifestName, manifest);

  const Path stage = folder / ".smelt-unfinished";
  fs::create_directories(stage);
  const llvm::scope_exit removeStage([&] {
    std::error_code ignored;
    fs::remove_all(stage, ignored);
  });
  for (const auto& [index, change] : llvm::enumerate(changes)) {
    fs::create_directories(change.first.parent_path());
    driver::writeFile(stage / std::to_string(index), change.second);
  }
  // First, since on a Mac a name that differs only in case is the same file.
  for (const auto& [path, hash] : earlier) {
    if (holds(folder / path, hash)) removeWithEmptyFolders(folder / path, folder);
  }
  for (const auto& [index, change] : llvm::enumerate(changes)) {
    fs::create_directories(change.first.parent_path());
    fs::rename(stage / std::to_string(index), change.first);
  }
}

}  // namespace smelt::translate
