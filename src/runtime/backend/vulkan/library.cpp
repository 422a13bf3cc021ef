#include "runtime/backend/vulkan/library.h"

#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "runtime/support/failure.h"
#include "runtime/support/platform.h"

namespace smelt::runtime::vulkan {
namespace {

std::optional<Instance> createInstance(PFN_vkGetInstanceProcAddr find) {
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
  const auto listExtensions = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      find(nullptr, "vkEnumerateInstanceExtensionProperties"));
  if (!create || !listExtensions) return std::nullopt;

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "Smelt",
                                      .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  // The loader hides MoltenVK from those who do not ask.
  const char* portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  for (const auto& extension : listOf<VkExtensionProperties>(listExtensions, nullptr)) {
    if (std::string_view(extension.extensionName) != portability) continue;
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    info.enabledExtensionCount = 1;
    info.ppEnabledExtensionNames = &portability;
  }

  Instance created;
  if (create(&info, nullptr, &created.handle) != VK_SUCCESS) return std::nullopt;
#define SMELT_VULKAN_LOAD(name) \
  created.name = reinterpret_cast<PFN_##name>(find(created.handle, #name));
  SMELT_VULKAN_INSTANCE_FUNCTIONS(SMELT_VULKAN_LOAD)
#undef SMELT_VULKAN_LOAD
  return created;
}

/// A loader that finds no driver makes no instance, and MoltenVK also works without one.
std::optional<Instance> findInstance() {
  for (const std::string& name : platform::vulkanLoaderNames()) {
    void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* find = library ? dlsym(library, "vkGetInstanceProcAddr") : nullptr;
    if (!find) continue;
    if (auto created = createInstance(reinterpret_cast<PFN_vkGetInstanceProcAddr>(find)))
      return created;
  }
  return std::nullopt;
}

}  // namespace

const Instance* instance() {
  static const std::optional<Instance> only = findInstance();
  return only ? &*only : nullptr;
}

std::string resultName(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "out of host memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of device memory";
    case VK_ERROR_INITIALIZATION_FAILED:
      return "initialisation failed";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost";
    default:
      return "VkResult " + std::to_string(result);
  }
}

void check(VkResult result, const char* action) {
  if (result == VK_SUCCESS) return;
  if (result == VK_ERROR_DEVICE_LOST) {
    failLoudly(cudaErrorLaunchFailure,
               "the GPU was lost: a kernel accessed an illegal address, or ran for too long");
  }
  const bool isMemory =
      result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  failLoudly(isMemory ? cudaErrorMemoryAllocation : cudaErrorUnknown,
             std::string("Vulkan could not ") + action + ": " + resultName(result));
}

}  // namespace smelt::runtime::vulkan
