// Writes the Swift through which host code launches kernels and names device variables.
#pragma once

#include <string>

#include "translate/program.h"
#include "translate/swift/host_code.h"

namespace smelt::translate::swift {

DeviceCode deviceCodeOf(const Program& program);

/// The enums Kernels and Symbols. `host` must have been made from `deviceCodeOf(program)`.
std::string printLaunchers(const Program& program, const HostCode& host);

/// A Swift string literal.
std::string quoted(const std::string& text);

}  // namespace smelt::translate::swift
