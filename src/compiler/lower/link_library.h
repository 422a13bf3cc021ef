#pragma once

#include "compiler/lower/context.h"

namespace smelt::lower {

inline constexpr const char* keptCallAttribute = "smelt-kept-call";

/// Brings in, as internal functions, what the module calls of the device library. Those that the
/// library marks noinline, and that take and return only numbers, get `keptCallAttribute` and stay
/// calls to the end.
llvm::Error linkDeviceLibrary(llvm::Module& module, Context& context);

}  // namespace smelt::lower
