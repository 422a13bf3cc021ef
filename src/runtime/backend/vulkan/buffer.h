#pragma once

#include "runtime/backend/backend.h"
#include "runtime/backend/vulkan/allowance.h"
#include "runtime/backend/vulkan/logical_device.h"

namespace smelt::runtime::vulkan {

/// Null if there is no room.
std::unique_ptr<Buffer> allocateBuffer(const LogicalDevice& device, Ledger& ledger, uint64_t bytes,
                                       MemoryKind kind);

/// As Device::wrap, for a device that can.
std::unique_ptr<Buffer> wrapPages(const LogicalDevice& device, Ledger& ledger,
                                  std::span<std::byte> pages, std::shared_ptr<void> owner);

/// As Device::importMemory.
std::unique_ptr<Buffer> importBuffer(const LogicalDevice& device, Ledger& ledger, int file,
                                     uint64_t bytes, bool isDedicated);

VkBuffer handleOf(const Buffer& buffer);

/// What the driver thinks is left of the main heap, if it can tell.
std::optional<uint64_t> remainingBudget(const PhysicalDevice& device);

}  // namespace smelt::runtime::vulkan
