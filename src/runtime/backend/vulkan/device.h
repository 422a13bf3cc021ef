#pragma once

#include "runtime/backend/vulkan/capabilities.h"

namespace smelt::runtime::vulkan {

/// The arguments must outlive the device.
std::unique_ptr<Device> openDevice(const PhysicalDevice& physical,
                                   const Capabilities& capabilities);

}  // namespace smelt::runtime::vulkan
