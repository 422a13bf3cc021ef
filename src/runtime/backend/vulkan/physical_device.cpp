#include "runtime/backend/vulkan/physical_device.h"

#include <algorithm>

namespace smelt::runtime::vulkan {

PhysicalDevice::PhysicalDevice(VkPhysicalDevice device) : handle(device) {
  instance()->vkGetPhysicalDeviceProperties(handle, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_2) return;
  extensions = listOf<VkExtensionProperties>(instance()->vkEnumerateDeviceExtensionProperties,
                                             handle, nullptr);
  link(features);
  instance()->vkGetPhysicalDeviceFeatures2(handle, &features.core);
  readProperties();
  readMemory();
  chooseQueueFamily();
}

bool PhysicalDevice::has(std::string_view extension) const {
  return std::ranges::any_of(
      extensions, [&](const auto& offered) { return offered.extensionName == extension; });
}

std::vector<const char*> PhysicalDevice::link(Features& target) const {
  std::vector<const char*> names;
  const auto linkIfKnown = [&](const char* extension, auto& structure) {
    if (!has(extension)) return;
    chain(target.core, structure);
    names.push_back(extension);
  };
  target.core.pNext = nullptr;
  chain(target.core, target.v11);
  chain(target.core, target.v12);
  linkIfKnown(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, target.subgroupSize);
  linkIfKnown(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, target.explicitLayout);
  linkIfKnown(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, target.atomicFloat);
  linkIfKnown(VK_KHR_MAINTENANCE_4_EXTENSION_NAME, target.maintenance4);
  linkIfKnown(VK_KHR_SHADER_CLOCK_EXTENSION_NAME, target.clock);
  linkIfKnown(ReconvergenceFeatures::extension, target.reconvergence);
  linkIfKnown(MatrixFeatures::extension, target.matrices);
  linkIfKnown(FloatControlFeatures::extension, target.floatControls);
  return names;
}

std::optional<Budget> PhysicalDevice::readBudget() const {
  if (!has(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) return std::nullopt;
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
  VkPhysicalDeviceMemoryProperties2 all{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budget};
  instance()->vkGetPhysicalDeviceMemoryProperties2(handle, &all);
  return Budget{budget.heapBudget[mainHeap], budget.heapUsage[mainHeap]};
}

void PhysicalDevice::readProperties() {
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  chain(all, v11);
  chain(all, v12);
  if (has(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(all, subgroupSize);
  if (has(VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) chain(all, maintenance4);
  if (has(VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) chain(all, pci);
  if (has(VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) chain(all, nvidiaCores);
  if (has(VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) chain(all, amdCores);
  if (has(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME)) chain(all, hostMemory);
  instance()->vkGetPhysicalDeviceProperties2(handle, &all);
}

void PhysicalDevice::readMemory() {
  VkPhysicalDeviceMemoryProperties2 all{.sType =
                                            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2};
  instance()->vkGetPhysicalDeviceMemoryProperties2(handle, &all);
  memory = all.memoryProperties;
  const auto localSize = [](const VkMemoryHeap& heap) {
    return heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? heap.size : 0;
  };
  const VkMemoryHeap* heaps = memory.memoryHeaps;
  mainHeap = std::ranges::max_element(heaps, heaps + memory.memoryHeapCount, {}, localSize) - heaps;
  if (const std::optional<Budget> budget = readBudget()) firstBudget = budget->allowed;
}

void PhysicalDevice::chooseQueueFamily() {
  const auto families =
      listOf<VkQueueFamilyProperties>(instance()->vkGetPhysicalDeviceQueueFamilyProperties, handle);
  for (uint32_t index = 0; index < families.size(); ++index) {
    const VkQueueFamilyProperties& family = families[index];
    if (!(family.queueFlags & VK_QUEUE_COMPUTE_BIT) || family.timestampValidBits == 0) continue;
    // A queue that also draws has more to set up: on an H100 a batch takes 12 us there, not 6.
    const bool draws = family.queueFlags & VK_QUEUE_GRAPHICS_BIT;
    if (!queueFamily || !draws) queueFamily = index;
    if (!draws) return;
  }
}

}  // namespace smelt::runtime::vulkan
