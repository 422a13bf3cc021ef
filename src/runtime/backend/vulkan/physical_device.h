#pragma once

#include <optional>
#include <string_view>

#include "runtime/backend/vulkan/library.h"

namespace smelt::runtime::vulkan {

/// VK_KHR_shader_maximal_reconvergence, which is newer than Debian 12's headers.
struct ReconvergenceFeatures {
  static constexpr const char* extension = "VK_KHR_shader_maximal_reconvergence";

  VkStructureType sType = static_cast<VkStructureType>(1000434000);
  void* pNext = nullptr;
  VkBool32 shaderMaximalReconvergence = VK_FALSE;
};

/// So is VK_KHR_cooperative_matrix.
struct MatrixFeatures {
  static constexpr const char* extension = "VK_KHR_cooperative_matrix";

  VkStructureType sType = static_cast<VkStructureType>(1000506000);
  void* pNext = nullptr;
  VkBool32 cooperativeMatrix = VK_FALSE;
  VkBool32 cooperativeMatrixRobustBufferAccess = VK_FALSE;
};

/// And VK_KHR_shader_float_controls2.
struct FloatControlFeatures {
  static constexpr const char* extension = "VK_KHR_shader_float_controls2";

  VkStructureType sType = static_cast<VkStructureType>(1000528000);
  void* pNext = nullptr;
  VkBool32 shaderFloatControls2 = VK_FALSE;
};

/// A device's features. Those of an extension that it lacks stay false.
struct Features {
  VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  VkPhysicalDeviceVulkan11Features v11{.sType =
                                           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{.sType =
                                           VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroupSize{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR explicitLayout{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomicFloat{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
  VkPhysicalDeviceMaintenance4Features maintenance4{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES};
  VkPhysicalDeviceShaderClockFeaturesKHR clock{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR};
  ReconvergenceFeatures reconvergence;
  MatrixFeatures matrices;
  FloatControlFeatures floatControls;
};

/// Bytes of a heap, for this process.
struct Budget {
  uint64_t allowed = 0;
  uint64_t used = 0;
};

/// What the driver says about a device. Only `properties` is filled if it predates Vulkan 1.2.
struct PhysicalDevice {
  PhysicalDevice() = default;
  explicit PhysicalDevice(VkPhysicalDevice device);

  bool has(std::string_view extension) const;
  /// Chains those of `target`'s structures that the device knows. Returns their extensions.
  std::vector<const char*> link(Features& target) const;
  /// The main heap's at present, if the driver can tell.
  std::optional<Budget> readBudget() const;

  VkPhysicalDevice handle = VK_NULL_HANDLE;
  std::vector<VkExtensionProperties> extensions;
  Features features;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceVulkan11Properties v11{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the driver fills it in.
  VkPhysicalDeviceVulkan12Properties v12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceSubgroupSizeControlProperties subgroupSize{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceMaintenance4Properties maintenance4{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES};
  VkPhysicalDevicePCIBusInfoPropertiesEXT pci{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidiaCores{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
  VkPhysicalDeviceShaderCorePropertiesAMD amdCores{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD};
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT hostMemory{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_MEMORY_HOST_PROPERTIES_EXT};
  VkPhysicalDeviceMemoryProperties memory{};
  /// The largest heap of device memory.
  uint32_t mainHeap = 0;
  /// How much of it the process was allowed at first.
  std::optional<uint64_t> firstBudget;
  /// A family that computes and takes timestamps.
  std::optional<uint32_t> queueFamily;

 private:
  void readProperties();
  void readMemory();
  void chooseQueueFamily();
};

}  // namespace smelt::runtime::vulkan
