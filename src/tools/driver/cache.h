// Results that are kept for as long as the files that went into them stay the same.
#pragma once

#include <functional>

#include "tools/driver/options.h"
#include "tools/driver/toolkit.h"

namespace smelt::driver {

/// A folder of the cache. One process has it at a time, until this object goes or it calls exec.
class CacheEntry {
 public:
  /// `kind` ends in a number that changes with the format of its entries. `request` is all that
  /// decides the result, but for the environment and the contents of files. Throws Failure.
  CacheEntry(const char* kind, const Words& request, const Toolkit& toolkit);
  ~CacheEntry();
  CacheEntry(const CacheEntry&) = delete;
  CacheEntry& operator=(const CacheEntry&) = delete;

  [[nodiscard]] const Path& folder() const { return folder_; }
  /// Whether the result is undamaged, and what went into it unchanged.
  [[nodiscard]] bool isCurrent() const;
  /// `build` fills the emptied folder, and returns the files that it read.
  void rebuild(const std::function<Words()>& build) const;

 private:
  const Toolkit& toolkit_;
  Path folder_;
  int lock_ = -1;
};

}  // namespace smelt::driver
