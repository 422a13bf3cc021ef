// The changes that make plain C++ of a unit's host code.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "translate/objc/host_code.h"

namespace smelt::translate::objc {

/// How a launcher learns what CUDA writes between <<< and >>>.
enum class LaunchStyle : uint8_t {
  Argument,    ///< scale(smelt::Launch(4, 256), x)
  Configured,  ///< (smelt::configure(4, 256), scale(x)), which leaves the kernel's type as it was.
};

/// By file.
using Edits = std::map<std::string, std::set<Edit>>;

struct Adaptation {
  Files files;  ///< The user's that the unit reads, as they were.
  Edits edits;
  /// By the name of a device function. They are made only if no host code of any unit names it.
  std::map<std::string, Edits> removals;
  std::set<std::string> namedDeviceFunctions;
  std::string ending;   ///< Of the unit's own file.
  std::string problem;  ///< If set, why the unit cannot be adapted.
};

/// Where each file of the program's goes within the folder of host code, by its path as in a Place.
std::map<std::string, std::string> newPathsOf(const Program& program);

/// By unit.
std::map<std::string, Adaptation> adapt(const Program& program,
                                        const std::vector<const Unit*>& units, LaunchStyle style);

}  // namespace smelt::translate::objc
