// What a caller in another language must know of a module's kernels and variables.
#pragma once

#include <string>

#include "compiler/frontend/clang_pass.h"

namespace smelt {

/// Describes the module of a device pass, before it is lowered, as JSON:
///
///     {"kernels":   [{"name", "symbol", "parameters": [{"name", "type": TYPE}]}],
///      "variables": [{"name", "symbol", "shape", "type": TYPE of an element}],
///      "hasState":  whether anything outlives a launch}
///
/// A TYPE has "spelling", "size", "isConst" and "isScalar", and a pointer has a TYPE "pointee".
/// Unless the type is void, incomplete or has a union or a bit-field, "runs" lists its numbers as
/// [offset, code, count], with codes such as "f4", "u8" and "b1". Adjacent runs differ.
std::string describeInterface(ClangPass& pass);

}  // namespace smelt
