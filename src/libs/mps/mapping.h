// mapping.def, for C++. It needs nothing to be linked.
#pragma once

#include <fnmatch.h>

#include <sstream>
#include <string>
#include <string_view>

#include "libs/mps/operations.h"

namespace smelt::mps {

#define SMELT_MPS_LIMIT(name, most, what, reason) inline constexpr int64_t name = most;
#include "libs/mps/mapping.def"

struct Route {
  Operation operation;
  std::string_view equivalent;  ///< Methods of MPSGraph.
  std::string_view exceptions;  ///< What stays with our own kernel; may be empty.
};

inline constexpr Route routes[] = {
#define SMELT_MPS_OPERATION(operation, equivalent, exceptions) \
  {Operation::operation, equivalent, exceptions},
#include "libs/mps/mapping.def"
};

/// Null if MPS does not take the operation.
constexpr const Route* routeOf(Operation operation) {
  for (const Route& route : routes) {
    if (route.operation == operation) return &route;
  }
  return nullptr;
}

struct LibraryFunctions {
  std::string_view library;
  std::string_view names;
  Operation operation;
  std::string_view limits;  ///< On every backend; may be empty.
};

inline constexpr LibraryFunctions libraryFunctions[] = {
#define SMELT_LIBRARY_FUNCTIONS(library, names, operation, limits) \
  {library, names, Operation::operation, limits},
#include "libs/mps/mapping.def"
};

/// Null for a function that computes nothing, or is not a library's.
inline const LibraryFunctions* rowOf(std::string function) {
  if (function.ends_with("_v2")) function.resize(function.size() - 3);
  for (const LibraryFunctions& row : libraryFunctions) {
    std::istringstream patterns{std::string(row.names)};
    for (std::string pattern; patterns >> pattern;) {
      if (fnmatch(pattern.c_str(), function.c_str(), 0) == 0) return &row;
    }
  }
  return nullptr;
}

}  // namespace smelt::mps
