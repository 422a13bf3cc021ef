// What Smelt makes of a Vulkan device.
#pragma once

#include "runtime/backend/backend.h"
#include "runtime/backend/vulkan/allowance.h"
#include "runtime/backend/vulkan/execution_modes.h"
#include "runtime/backend/vulkan/physical_device.h"

namespace smelt::runtime::vulkan {

struct Capabilities {
  DeviceInfo info;
  ExecutionModes modes;
  Allowance allowance;
  /// Whether pipelines that need subgroups of 32 must say so.
  bool requestsSubgroupSize = false;
};

/// `disabled` holds the words of SMELT_VULKAN_DISABLE. Fails loudly at one that is unknown.
Capabilities assess(const PhysicalDevice& device, const std::vector<std::string>& disabled);

}  // namespace smelt::runtime::vulkan
