// Turns the program's host code into plain Objective-C++ that calls typed launchers.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "translate/program.h"

namespace smelt::translate::objc {

/// New text for the bytes [begin, end) of a file, as the parser saw them. It overrides the edits
/// that lie within it.
struct Edit {
  unsigned begin = 0;
  unsigned end = 0;
  std::string text;

  auto operator<=>(const Edit&) const = default;
};

/// Files and units go by their paths as in a Place.
struct HostRequest {
  std::string folder;  ///< Within the project, such as "Sources/App".
  std::set<std::string> unitsLeftOut;
  std::map<std::string, std::set<Edit>> edits;  ///< By file.
  std::map<std::string, std::string> endings;   ///< Text to append, by unit.
  /// Headers that the new text includes, by path within the folder. They are not written.
  Files headers;
};

struct HostCode {
  Files files;                       ///< By path within the project.
  std::vector<std::string> sources;  ///< Those to compile, within the folder.
  std::vector<std::string> objects;  ///< Those to link, within the project.
  /// The units behind those objects. The request's edits and endings do not reach them.
  std::set<std::string> precompiledUnits;
  std::vector<Finding> findings;
};

/// The sources need no include path but the runtime's public one, and no flags but those below.
/// Each has been checked by parsing it.
HostCode adaptHostCode(const Program& program, const HostRequest& request);

std::vector<std::string> cxxFlags(const Program& program);
std::vector<std::string> cFlags(const Program& program);

/// The last arguments of the host code's target in Package.swift, each after a comma.
std::string targetSettings(const Program& program, const HostCode& code);

}  // namespace smelt::translate::objc
