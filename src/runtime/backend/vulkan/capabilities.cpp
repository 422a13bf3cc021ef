#include "runtime/backend/vulkan/capabilities.h"

#include <algorithm>

#include "runtime/backend/vulkan/semaphores.h"
#include "runtime/support/failure.h"
#include "runtime/support/features.h"

namespace smelt::runtime::vulkan {
namespace {

using namespace std::chrono_literals;

constexpr uint32_t amd = 0x1002;
constexpr uint32_t apple = 0x106b;
constexpr uint32_t nvidia = 0x10de;

bool isLlvmpipe(const PhysicalDevice& device) {
  return device.v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

bool isMoltenVk(const PhysicalDevice& device) {
  return device.v12.driverID == VK_DRIVER_ID_MOLTENVK;
}

std::string findProblem(const PhysicalDevice& device) {
  if (device.properties.apiVersion < VK_API_VERSION_1_2) return "it lacks Vulkan 1.2";
  // Earlier ones always compile with fast math, and turn a fence into a barrier.
  constexpr uint32_t moltenVk140 = 10400;
  if (isMoltenVk(device) && device.properties.driverVersion < moltenVk140)
    return "it needs MoltenVK 1.4.0 or later";
  const Features& has = device.features;
  const std::pair<const char*, VkBool32> needs[] = {
      {"bufferDeviceAddress", has.v12.bufferDeviceAddress},
      {"shaderInt8", has.v12.shaderInt8},
      {"shaderInt16", has.core.features.shaderInt16},
      {"shaderInt64", has.core.features.shaderInt64},
      {"storageBuffer8BitAccess", has.v12.storageBuffer8BitAccess},
      {"storageBuffer16BitAccess", has.v11.storageBuffer16BitAccess},
      {"scalarBlockLayout", has.v12.scalarBlockLayout},
      {"timelineSemaphore", has.v12.timelineSemaphore},
      {"hostQueryReset", has.v12.hostQueryReset},
      {"a compute queue with timestamps", device.queueFamily.has_value()},
  };
  std::string problem;
  for (const auto& [name, isMet] : needs) {
    if (!isMet) problem.append(problem.empty() ? "it lacks " : ", ").append(name);
  }
  return problem;
}

bool canRequestSubgroups32(const PhysicalDevice& device) {
  const auto& sizes = device.subgroupSize;
  return device.features.subgroupSize.subgroupSizeControl &&
         device.features.subgroupSize.computeFullSubgroups &&
         (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) &&
         sizes.minSubgroupSize <= 32 && sizes.maxSubgroupSize >= 32 &&
         sizes.maxComputeWorkgroupSubgroups >= 32;
}

bool hasSubgroups32(const PhysicalDevice& device) {
  constexpr VkSubgroupFeatureFlags operations =
      VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
      VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
      VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT;
  // llvmpipe can be made to report 32, and then computes as 16.
  if (isLlvmpipe(device) || (device.v11.subgroupSupportedOperations & operations) != operations) {
    return false;
  }
  // Others report 32 and run narrower unless they are asked. Apple's cannot be asked, and always
  // run 32 wide: the minimum of 4 that MoltenVK reports is only its guess.
  const uint32_t vendor = device.properties.vendorID;
  return canRequestSubgroups32(device) ||
         (device.v11.subgroupSize == 32 && (vendor == nvidia || vendor == apple));
}

/// Vulkan does not say which lane holds which element. Kernels assume, and check, NVIDIA's way.
bool hasTensorCores(const PhysicalDevice& device) {
  constexpr uint32_t firstTuring = 0x1e00;
  return device.v12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY &&
         device.properties.deviceID >= firstTuring && device.features.matrices.cooperativeMatrix &&
         device.features.v12.shaderFloat16;
}

uint32_t featuresOf(const PhysicalDevice& device) {
  const Features& has = device.features;
  const uint32_t vendor = device.properties.vendorID;
  const auto& layout = has.explicitLayout;
  const std::pair<image::Feature, bool> offers[] = {
      {image::Subgroup32, hasSubgroups32(device)},
      {image::BarriersSkipExitedThreads, vendor == nvidia || vendor == amd || vendor == apple},
      {image::SharedExplicitLayout, layout.workgroupMemoryExplicitLayout &&
                                        layout.workgroupMemoryExplicitLayoutScalarBlockLayout &&
                                        layout.workgroupMemoryExplicitLayout8BitAccess &&
                                        layout.workgroupMemoryExplicitLayout16BitAccess},
      {image::InlineArguments256, device.properties.limits.maxPushConstantsSize >= 256},
      {image::Float64, has.core.features.shaderFloat64},
      {image::GlobalInt64Atomics, has.v12.shaderBufferInt64Atomics},
      {image::SharedInt64Atomics, has.v12.shaderSharedInt64Atomics},
      {image::GlobalFloat32AtomicAdd, has.atomicFloat.shaderBufferFloat32AtomicAdd},
      {image::SharedFloat32AtomicAdd, has.atomicFloat.shaderSharedFloat32AtomicAdd},
      {image::GlobalFloat64AtomicAdd, has.atomicFloat.shaderBufferFloat64AtomicAdd},
      {image::FusedMultiplyAdd, !isLlvmpipe(device)},
      {image::Float64Rounding, !isLlvmpipe(device)},
      {image::ShaderClock, has.clock.shaderSubgroupClock && !isLlvmpipe(device)},
      {image::CooperativeMatrices, hasTensorCores(device)},
      {image::MemoryModel, has.v12.vulkanMemoryModel && has.v12.vulkanMemoryModelDeviceScope},
  };
  uint32_t features = 0;
  for (const auto& [feature, isOffered] : offers) features |= isOffered ? feature : 0U;
  return isMoltenVk(device) ? features & ~lackedByMoltenVk : features;
}

/// The widths for which a mode can be set, given which must be set alike.
std::vector<uint32_t> widthsOf(VkShaderFloatControlsIndependence independence, bool has16,
                               bool has32, bool has64) {
  if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE) {
    has16 = has32 = has64 = has16 && has32 && has64;
  } else if (independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY) {
    has16 = has64 = has16 && has64;
  }
  std::vector<uint32_t> widths;
  if (has16) widths.push_back(16);
  if (has32) widths.push_back(32);
  if (has64) widths.push_back(64);
  return widths;
}

ExecutionModes modesOf(const PhysicalDevice& device) {
  const VkPhysicalDeviceVulkan12Properties& has = device.v12;
  const bool isNvidia = has.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  // NVIDIA's driver rounds to nearest anyway. Told to, it also makes fast divisions exact and slow.
  const bool needsRoundingMode = !isNvidia;
  return {
      .signedZeroInfNanPreserve = widthsOf(
          VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL, has.shaderSignedZeroInfNanPreserveFloat16,
          has.shaderSignedZeroInfNanPreserveFloat32, has.shaderSignedZeroInfNanPreserveFloat64),
      .denormPreserve = widthsOf(has.denormBehaviorIndependence, has.shaderDenormPreserveFloat16,
                                 has.shaderDenormPreserveFloat32, has.shaderDenormPreserveFloat64),
      .roundingModeRte =
          needsRoundingMode
              ? widthsOf(has.roundingModeIndependence, has.shaderRoundingModeRTEFloat16,
                         has.shaderRoundingModeRTEFloat32, has.shaderRoundingModeRTEFloat64)
              : std::vector<uint32_t>(),
      .maximallyReconverges = device.features.reconvergence.shaderMaximalReconvergence != 0,
      .forbidsContraction = !isMoltenVk(device),
      // Mesa takes leave to fuse as leave to reorder.
      .allowsOnlyContraction = isNvidia && device.features.floatControls.shaderFloatControls2};
}

uint32_t countMultiprocessors(const PhysicalDevice& device) {
  constexpr uint32_t guess = 8;
  const auto& amdCores = device.amdCores;
  const uint32_t reported = device.nvidiaCores.shaderSMCount +
                            amdCores.shaderEngineCount * amdCores.shaderArraysPerEngineCount *
                                amdCores.computeUnitsPerShaderArray;
  if (reported > 0) return reported;
  return isLlvmpipe(device) ? 1 : guess;
}

/// macOS can panic when more than Metal's recommended working set is resident, and both drivers
/// keep every buffer with an address resident. KosmicKrisp's heap has that size; MoltenVK's is all
/// of the machine's memory, and its budget has that size.
Allowance allowanceOf(const PhysicalDevice& device) {
  Allowance allowance{.buffers = device.properties.limits.maxMemoryAllocationCount};
  if (device.properties.vendorID != apple) return allowance;
  uint64_t workingSet = device.memory.memoryHeaps[device.mainHeap].size;
  if (isMoltenVk(device)) workingSet = device.firstBudget.value_or(workingSet / 2);
  allowance.bytes = workingSet / 100 * 95;
  return allowance;
}

DeviceInfo infoOf(const PhysicalDevice& device) {
  const VkPhysicalDeviceLimits& limits = device.properties.limits;
  DeviceInfo info;
  info.name = device.properties.deviceName;
  info.problem = findProblem(device);
  std::ranges::copy(device.v11.deviceUUID, info.uuid.begin());
  info.pciAddress = {static_cast<int>(device.pci.pciDomain), static_cast<int>(device.pci.pciBus),
                     static_cast<int>(device.pci.pciDevice)};
  info.isSoftware = device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info.isIntegrated = device.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  info.usesHostAddresses = isLlvmpipe(device);
  info.wrapAlignment = device.hostMemory.minImportedHostPointerAlignment;
  info.importsMemory = device.has(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
  info.importsBinarySemaphores = canImportSemaphores(device, /*isTimeline=*/false);
  info.importsTimelineSemaphores = canImportSemaphores(device, /*isTimeline=*/true);
  info.memoryBytes = std::min<uint64_t>(device.memory.memoryHeaps[device.mainHeap].size,
                                        allowanceOf(device).bytes);
  info.multiprocessors = countMultiprocessors(device);
  if (const uint32_t warps = device.nvidiaCores.shaderWarpsPerSM) {
    info.threadsPerMultiprocessor = warps * 32;
  }
  info.format = image::CodeFormat::SpirV;
  info.features = featuresOf(device);
  info.maxThreadsPerBlock = std::min({info.maxThreadsPerBlock, limits.maxComputeWorkGroupSize[0],
                                      limits.maxComputeWorkGroupInvocations});
  info.maxSharedBytes = limits.maxComputeSharedMemorySize;
  std::ranges::copy(limits.maxComputeWorkGroupCount, info.maxBlocksPerDispatch.begin());
  // Other drivers end a batch that takes some seconds in all.
  info.maxCommandsPerBatch = device.v12.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY ? 256 : 64;
  info.maxBatchesInFlight = 32;
  // Waking from a driver's wait is slow. But software needs the core that would poll, and an
  // integrated GPU its power.
  if (!info.isSoftware) info.pollTime = info.isIntegrated ? 20ms : 1000ms;
  if (device.properties.vendorID == apple) info.batchTimeLimit = appleBatchTimeLimit;
  return info;
}

void disable(Capabilities& capabilities, const std::string& name) {
  ExecutionModes& modes = capabilities.modes;
  if (name == "FloatControls") {
    modes.signedZeroInfNanPreserve = modes.denormPreserve = modes.roundingModeRte = {};
  } else if (name == "MaximalReconvergence") {
    modes.maximallyReconverges = false;
  } else if (name == "FloatControls2") {
    modes.allowsOnlyContraction = false;
  } else if (name == "HostPages") {
    capabilities.info.wrapAlignment = 0;
  } else if (const uint32_t features = featuresNamed(name)) {
    capabilities.info.features &= ~features;
  } else {
    failLoudly(cudaErrorInitializationError,
               "SMELT_VULKAN_DISABLE names '" + name + "', which is no feature");
  }
}

}  // namespace

Capabilities assess(const PhysicalDevice& device, const std::vector<std::string>& disabled) {
  Capabilities capabilities{infoOf(device), modesOf(device), allowanceOf(device),
                            canRequestSubgroups32(device)};
  for (const std::string& name : disabled) disable(capabilities, name);
  return capabilities;
}

}  // namespace smelt::runtime::vulkan
