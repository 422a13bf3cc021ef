#include "runtime/backend/vulkan/logical_device.h"

#include "runtime/support/failure.h"

namespace smelt::runtime::vulkan {
namespace {

/// All that the device has, except what slows kernels down or needs more than we give it.
Features wantedFeatures(const Features& offered) {
  Features wanted = offered;
  const VkPhysicalDeviceFeatures& core = offered.core.features;
  wanted.core.features = {.shaderFloat64 = core.shaderFloat64,
                          .shaderInt64 = core.shaderInt64,
                          .shaderInt16 = core.shaderInt16};
  wanted.v11.protectedMemory = VK_FALSE;
  wanted.v12.bufferDeviceAddressCaptureReplay = VK_FALSE;
  wanted.v12.bufferDeviceAddressMultiDevice = VK_FALSE;
  wanted.matrices.cooperativeMatrixRobustBufferAccess = VK_FALSE;
  return wanted;
}

VkDevice open(const PhysicalDevice& physical) {
  Features features = wantedFeatures(physical.features);
  std::vector<const char*> extensions = physical.link(features);
  for (const char* name :
       {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME,
        VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
        VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME, "VK_KHR_portability_subset"}) {
    if (physical.has(name)) extensions.push_back(name);
  }
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = *physical.queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.core,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice handle = VK_NULL_HANDLE;
  const VkResult result = instance()->vkCreateDevice(physical.handle, &info, nullptr, &handle);
  if (result != VK_SUCCESS) {
    failLoudly(cudaErrorDevicesUnavailable, std::string("Vulkan could not open ") +
                                                physical.properties.deviceName + ": " +
                                                resultName(result));
  }
  return handle;
}

}  // namespace

LogicalDevice::LogicalDevice(const PhysicalDevice& device)
    : LogicalDevice(device, open(device), instance()->vkGetDeviceProcAddr) {}

LogicalDevice::LogicalDevice(const PhysicalDevice& device, VkDevice opened,
                             PFN_vkGetDeviceProcAddr find)
    : physical(device), handle(opened) {
#define SMELT_VULKAN_LOAD(name) this->name = reinterpret_cast<PFN_##name>(find(handle, #name));
  SMELT_VULKAN_DEVICE_FUNCTIONS(SMELT_VULKAN_LOAD)
#undef SMELT_VULKAN_LOAD
}

}  // namespace smelt::runtime::vulkan
