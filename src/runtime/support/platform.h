// Everything in the runtime that differs between operating systems or processors.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace smelt::runtime::platform {

/// The cores that this process may use, given its affinity and its container's quota.
uint32_t usableCores();
uint64_t physicalMemoryBytes();
std::string processorName();

/// The image::Feature bits for this processor's instruction set.
uint32_t processorFeatures();

/// Tells the processor that the caller is in a spin loop.
void relax();

/// Whether `address` lies in a mapping that this process can read.
bool isMapped(const void* address);

/// Advice only: kernels that gather from large arrays otherwise miss the TLB.
void preferLargePages(void* start, uint64_t bytes);

/// Replaces the pages at `to` by a second view of those at `from`, which are mapped as shared.
bool mirrorPages(void* to, void* from, uint64_t bytes);

/// With links resolved.
std::string executablePath();

/// Empty if the user has none.
std::string userCacheFolder();

/// The names under which to look for the Vulkan loader, in order.
std::vector<std::string> vulkanLoaderNames();

}  // namespace smelt::runtime::platform
