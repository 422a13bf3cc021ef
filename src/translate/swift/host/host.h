// Translates the program's host functions to Swift.
#pragma once

#include "translate/program.h"
#include "translate/swift/bridge.h"
#include "translate/swift/host_code.h"

namespace smelt::translate::swift {

/// What has no faithful Swift form stays C++, and calls to and from it go through `bridge`.
HostCode translateHost(const Program& program, const DeviceCode& device, Bridge& bridge);

}  // namespace smelt::translate::swift
