// Files that appear whole or not at all. Everything here throws Failure.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace smelt::driver {

using Path = std::filesystem::path;

/// A private folder that is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  /// A path that ends in `name`, in a new folder of its own.
  Path newFile(const Path& name);

 private:
  Path root_;
  int used_ = 0;
};

std::string readFile(const Path& path);

/// "-" is standard output.
void writeFile(const Path& path, std::string_view text);

/// Moves the finished file `from` to `to`, which may also be a device, a pipe or "-".
void install(const Path& from, const Path& to);

}  // namespace smelt::driver
