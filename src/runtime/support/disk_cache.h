#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace smelt::runtime {

/// 64-bit FNV-1a. Pass an earlier result as `seed` to continue it.
uint64_t hashBytes(std::span<const std::byte> bytes, uint64_t seed = 0xcbf29ce484222325);

/// A folder of blobs that can be made again. Processes may share it. A damaged entry reads as
/// missing, and a write that fails is ignored.
class DiskCache {
 public:
  /// An empty `folder` stores nothing.
  explicit DiskCache(std::string folder) : folder_(std::move(folder)) {}

  /// The cache called `name` in SMELT_CACHE_DIR, or else in the user's cache folder.
  static DiskCache forUser(const std::string& name);

  /// Empty if there is no such entry.
  std::vector<std::byte> load(uint64_t key) const;
  void store(uint64_t key, std::span<const std::byte> bytes) const;
  /// Removes the oldest entries until the rest fit.
  void trim(uint64_t maxBytes) const;

 private:
  std::string pathOf(uint64_t key) const;

  std::string folder_;
};

}  // namespace smelt::runtime
