#pragma once

#include "runtime/backend/backend.h"
#include "runtime/backend/metal/objects.h"

namespace smelt::runtime::metal {

/// Both arguments must outlive the result.
std::unique_ptr<Device> openDevice(id<MTLDevice> device, const DeviceInfo& info);

}  // namespace smelt::runtime::metal
