// The device library's software doubles, compiled for the host.
#pragma once

#include <string>

#include "operands.h"

using Routine = uint64_t (*)(Operands);

/// Null for an operation that the compiler expands by itself.
Routine routineNamed(const std::string& name);
