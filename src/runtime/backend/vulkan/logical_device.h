#pragma once

#include <utility>

#include "runtime/backend/vulkan/physical_device.h"

namespace smelt::runtime::vulkan {

/// A VkDevice and its functions.
struct LogicalDevice {
  explicit LogicalDevice(const PhysicalDevice& device);
  /// Takes over `opened`, whose functions `find` knows.
  LogicalDevice(const PhysicalDevice& device, VkDevice opened, PFN_vkGetDeviceProcAddr find);
  LogicalDevice(const LogicalDevice&) = delete;
  LogicalDevice& operator=(const LogicalDevice&) = delete;
  ~LogicalDevice() { vkDestroyDevice(handle, nullptr); }

  const PhysicalDevice& physical;
  VkDevice handle = VK_NULL_HANDLE;
  SMELT_VULKAN_DEVICE_FUNCTIONS(SMELT_VULKAN_POINTER)
};

/// Destroys a Vulkan object with its scope.
template <class Handle>
class Owned {
 public:
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned(const LogicalDevice& device, Destroy destroy) : device_(device.handle), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle_) destroy_(device_, handle_, nullptr);
  }

  Handle get() const { return handle_; }
  /// For the call that creates the object.
  Handle* put() { return &handle_; }

 private:
  VkDevice device_;
  Destroy destroy_;
  Handle handle_ = VK_NULL_HANDLE;
};

}  // namespace smelt::runtime::vulkan
