// Checks that host and device agree on the layout of all data that passes between them.
#pragma once

#include <span>

#include "compiler/frontend/registration.h"

namespace smelt {

class ClangPass;

/// Compares the type of each kernel parameter and device variable in the two parsed passes,
/// through fields, bases and pointers. A difference is an error among the host's diagnostics.
void checkLayouts(ClangPass& host, ClangPass& device, std::span<const Registration> registrations);

}  // namespace smelt
