#include "runtime/support/disk_cache.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "runtime/support/platform.h"
#include "runtime/support/settings.h"

namespace smelt::runtime {
namespace {

constexpr uint64_t entryVersion = 1;

struct EntryHeader {
  uint64_t version;
  uint64_t checksum;  ///< Of the bytes that follow, seeded with the key.
};

bool writeAll(int file, const void* data, size_t size) {
  return write(file, data, size) == static_cast<ssize_t>(size);
}

}  // namespace

uint64_t hashBytes(std::span<const std::byte> bytes, uint64_t seed) {
  for (const std::byte byte : bytes) seed = (seed ^ static_cast<uint64_t>(byte)) * 0x100000001b3;
  return seed;
}

DiskCache DiskCache::forUser(const std::string& name) {
  if (const std::string root = setting("SMELT_CACHE_DIR"); !root.empty()) {
    return DiskCache(root + "/" + name);
  }
  const std::string root = platform::userCacheFolder();
  return DiskCache(root.empty() ? "" : root + "/smelt/" + name);
}

std::vector<std::byte> DiskCache::load(uint64_t key) const {
  std::error_code ignored;
  if (folder_.empty() || !std::filesystem::is_regular_file(pathOf(key), ignored)) return {};
  // The size is that of the open file, since another process may replace the entry at any time.
  std::ifstream file(pathOf(key), std::ios::binary | std::ios::ate);
  const std::streamoff size = file.tellg();
  if (size < std::streamoff{sizeof(EntryHeader)}) return {};

  EntryHeader header{};
  std::vector<std::byte> bytes(size - sizeof header);
  file.seekg(0).read(reinterpret_cast<char*>(&header), sizeof header);
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  if (!file || header.version != entryVersion || header.checksum != hashBytes(bytes, key))
    return {};
  return bytes;
}

void DiskCache::store(uint64_t key, std::span<const std::byte> bytes) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  const std::string path = pathOf(key);
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return;

  const EntryHeader header{entryVersion, hashBytes(bytes, key)};
  const bool written =
      writeAll(file, &header, sizeof header) && writeAll(file, bytes.data(), bytes.size());
  const bool closed = close(file) == 0;
  if (!written || !closed || std::rename(draft.c_str(), path.c_str()) != 0) unlink(draft.c_str());
}

void DiskCache::trim(uint64_t maxBytes) const {
  std::vector<std::tuple<std::filesystem::file_time_type, uint64_t, std::filesystem::path>> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error), end; !error && file != end;
       file.increment(error)) {
    std::error_code gone;
    const uint64_t size = file->file_size(gone);
    if (!gone) entries.emplace_back(file->last_write_time(gone), size, file->path());
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > maxBytes) std::filesystem::remove(path, error);
  }
}

std::string DiskCache::pathOf(uint64_t key) const { return folder_ + "/" + std::to_string(key); }

}  // namespace smelt::runtime
