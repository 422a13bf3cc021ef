#pragma once

#include <library_types.h>

#include <array>

#include "libs/common/status.h"

namespace smelt::libs {

/// The body of each library's GetProperty. `version` is the major, minor and patch numbers.
inline void tellVersion(libraryPropertyType part, int* value, const std::array<int, 3>& version) {
  require(value != nullptr && static_cast<size_t>(part) < version.size());
  *value = version[part];
}

}  // namespace smelt::libs
