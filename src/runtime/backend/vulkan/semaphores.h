// Semaphores that another Vulkan device of the same GPU has exported as opaque file descriptors.
#pragma once

#include "runtime/backend/vulkan/batches.h"

namespace smelt::runtime::vulkan {

bool canImportSemaphores(const PhysicalDevice& device, bool isTimeline);

/// As Device::importSemaphore.
std::unique_ptr<Semaphore> importSemaphore(const LogicalDevice& device, Batches& batches, int file,
                                           bool isTimeline);

}  // namespace smelt::runtime::vulkan
