// The parts of the Vulkan backend that need no driver.
#include <algorithm>
#include <filesystem>

#include "fake_device.h"
#include "runtime/backend/pipeline_count.h"
#include "runtime/backend/row_plan.h"
#include "runtime/backend/vulkan/capabilities.h"
#include "runtime/backend/vulkan/pipelines.h"
#include "runtime/backend/vulkan/row_kernel.h"
#include "runtime/backend/vulkan/spirv_words.h"
#include "runtime/support/arithmetic.h"
#include "runtime/support/features.h"

namespace smelt::runtime::vulkan {
namespace {

PhysicalDevice gpuOf(uint32_t vendor) {
  PhysicalDevice gpu;
  gpu.properties.apiVersion = VK_API_VERSION_1_2;
  gpu.properties.vendorID = vendor;
  gpu.features.core.features.shaderFloat64 = VK_TRUE;
  gpu.v11.subgroupSize = 32;
  gpu.v11.subgroupSupportedOperations = ~0U;
  return gpu;
}

constexpr uint64_t gibibyte = 1024 * mebibyte;

/// What both drivers report of an Apple GPU.
PhysicalDevice appleGpu() {
  PhysicalDevice gpu = gpuOf(0x106b);
  gpu.properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  gpu.queueFamily = 0;
  gpu.features.core.features = {.shaderInt64 = VK_TRUE, .shaderInt16 = VK_TRUE};
  gpu.features.v11.storageBuffer16BitAccess = VK_TRUE;
  VkPhysicalDeviceVulkan12Features& v12 = gpu.features.v12;
  v12.bufferDeviceAddress = v12.shaderInt8 = v12.storageBuffer8BitAccess = VK_TRUE;
  v12.scalarBlockLayout = v12.timelineSemaphore = v12.hostQueryReset = VK_TRUE;
  v12.vulkanMemoryModel = v12.vulkanMemoryModelDeviceScope = VK_TRUE;
  gpu.features.subgroupSize = {.subgroupSizeControl = VK_TRUE, .computeFullSubgroups = VK_TRUE};
  gpu.features.atomicFloat.shaderBufferFloat32AtomicAdd = VK_TRUE;
  gpu.v12.shaderSignedZeroInfNanPreserveFloat32 = VK_TRUE;
  return gpu;
}

/// On a Mac with 16 GiB, of which Metal recommends using 10.
PhysicalDevice moltenVk() {
  PhysicalDevice gpu = appleGpu();
  gpu.v12.driverID = VK_DRIVER_ID_MOLTENVK;
  gpu.properties.driverVersion = 10402;
  gpu.properties.limits.maxPushConstantsSize = 4096;
  gpu.properties.limits.maxMemoryAllocationCount = 1U << 30;
  gpu.subgroupSize = {.minSubgroupSize = 4, .maxSubgroupSize = 32};
  gpu.features.atomicFloat.shaderSharedFloat32AtomicAdd = VK_TRUE;
  gpu.memory.memoryHeaps[0].size = 16 * gibibyte;
  gpu.firstBudget = 10 * gibibyte;
  return gpu;
}

/// On the same Mac, while other programs hold most of the memory.
PhysicalDevice kosmicKrisp() {
  PhysicalDevice gpu = appleGpu();
  gpu.properties.limits.maxPushConstantsSize = 128;
  gpu.properties.limits.maxMemoryAllocationCount = 4096;
  gpu.subgroupSize = {.minSubgroupSize = 32, .maxSubgroupSize = 32};
  gpu.features.explicitLayout = {.workgroupMemoryExplicitLayout = VK_TRUE,
                                 .workgroupMemoryExplicitLayoutScalarBlockLayout = VK_TRUE,
                                 .workgroupMemoryExplicitLayout8BitAccess = VK_TRUE,
                                 .workgroupMemoryExplicitLayout16BitAccess = VK_TRUE};
  gpu.memory.memoryHeaps[0].size = 10 * gibibyte;
  gpu.firstBudget = 2 * gibibyte;
  return gpu;
}

constexpr uint32_t intel = 0x8086;
constexpr uint32_t nvidia = 0x10de;

TEST(CapabilitiesTest, NamesWhatADeviceLacks) {
  PhysicalDevice gpu = gpuOf(nvidia);
  gpu.features.v12.bufferDeviceAddress = VK_TRUE;
  EXPECT_TRUE(assess(gpu, {}).info.problem.starts_with("it lacks shaderInt8, shaderInt16"));
  gpu.properties.apiVersion = VK_API_VERSION_1_1;
  EXPECT_EQ(assess(gpu, {}).info.problem, "it lacks Vulkan 1.2");
}

TEST(CapabilitiesTest, BelievesASubgroupSizeOnlyIfItIsFixedOrCanBeRequested) {
  EXPECT_TRUE(assess(gpuOf(nvidia), {}).info.features & image::Subgroup32);
  PhysicalDevice gpu = gpuOf(intel);
  EXPECT_FALSE(assess(gpu, {}).info.features & image::Subgroup32);
  gpu.features.subgroupSize = {.subgroupSizeControl = VK_TRUE, .computeFullSubgroups = VK_TRUE};
  gpu.subgroupSize = {.minSubgroupSize = 8,
                      .maxSubgroupSize = 32,
                      .maxComputeWorkgroupSubgroups = 64,
                      .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT};
  EXPECT_TRUE(assess(gpu, {}).info.features & image::Subgroup32);
  EXPECT_TRUE(assess(gpu, {}).requestsSubgroupSize);
  gpu.v12.driverID = VK_DRIVER_ID_MESA_LLVMPIPE;
  EXPECT_EQ(assess(gpu, {}).info.features, image::Float64);
}

TEST(CapabilitiesTest, DisablesFeaturesByName) {
  EXPECT_EQ(assess(gpuOf(nvidia), {"all-optional"}).info.features, image::Float64);
  EXPECT_EQ(assess(gpuOf(nvidia), {"Float64", "Subgroup32"}).info.features,
            image::BarriersSkipExitedThreads | image::FusedMultiplyAdd | image::Float64Rounding);
  EXPECT_EQ(outcomeOf([] { assess(gpuOf(nvidia), {"Warp"}); }).code, cudaErrorInitializationError);
}

TEST(CapabilitiesTest, SetsAModeForAllWidthsThatMustAgreeOrForNone) {
  PhysicalDevice gpu = gpuOf(nvidia);
  gpu.v12.shaderDenormPreserveFloat32 = gpu.v12.shaderDenormPreserveFloat64 = VK_TRUE;
  const auto widthsWith = [&](VkShaderFloatControlsIndependence independence) {
    gpu.v12.denormBehaviorIndependence = independence;
    return assess(gpu, {}).modes.denormPreserve;
  };
  EXPECT_EQ(widthsWith(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL), (Words{32, 64}));
  EXPECT_EQ(widthsWith(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY), Words{32});
  EXPECT_EQ(widthsWith(VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE), Words{});
}

TEST(AppleTest, BothDriversRunWarpsSafeMathAndShortBatches) {
  for (const PhysicalDevice& gpu : {moltenVk(), kosmicKrisp()}) {
    const Capabilities capabilities = assess(gpu, {});
    EXPECT_EQ(capabilities.info.problem, "");
    EXPECT_TRUE(capabilities.info.features & image::Subgroup32);
    EXPECT_FALSE(capabilities.requestsSubgroupSize);
    EXPECT_EQ(capabilities.modes.signedZeroInfNanPreserve, Words{32});
    EXPECT_EQ(capabilities.info.batchTimeLimit, appleBatchTimeLimit);
  }
  EXPECT_EQ(assess(gpuOf(nvidia), {}).info.batchTimeLimit.count(), 0);
}

TEST(AppleTest, DisbelievesWhatMoltenVkLosesInTranslation) {
  const Capabilities capabilities = assess(moltenVk(), {});
  EXPECT_EQ(featureNames(capabilities.info.features),
            "Subgroup32, BarriersSkipExitedThreads, InlineArguments256, GlobalFloat32AtomicAdd, "
            "FusedMultiplyAdd");
  EXPECT_FALSE(capabilities.modes.forbidsContraction);
}

TEST(AppleTest, BelievesKosmicKrisp) {
  const Capabilities capabilities = assess(kosmicKrisp(), {"FloatControls"});
  EXPECT_EQ(featureNames(capabilities.info.features),
            "Subgroup32, BarriersSkipExitedThreads, SharedExplicitLayout, GlobalFloat32AtomicAdd, "
            "FusedMultiplyAdd, Float64Rounding, MemoryModel");
  EXPECT_TRUE(capabilities.modes.forbidsContraction);
}

TEST(AppleTest, RefusesAMoltenVkThatHasNoFences) {
  PhysicalDevice gpu = moltenVk();
  gpu.properties.driverVersion = 10300;
  EXPECT_EQ(assess(gpu, {}).info.problem, "it needs MoltenVK 1.4.0 or later");
}

TEST(AppleTest, AnotherDeviceCanBeMadeLikeMoltenVk) {
  PhysicalDevice gpu = kosmicKrisp();
  gpu.properties.limits.maxPushConstantsSize = 256;
  gpu.features.core.features.shaderFloat64 = VK_TRUE;
  gpu.features.v12.shaderBufferInt64Atomics = gpu.features.v12.shaderSharedInt64Atomics = VK_TRUE;
  gpu.features.atomicFloat.shaderSharedFloat32AtomicAdd = VK_TRUE;
  gpu.features.atomicFloat.shaderBufferFloat64AtomicAdd = VK_TRUE;
  EXPECT_EQ(assess(gpu, {"like-apple"}).info.features, assess(moltenVk(), {}).info.features);
  EXPECT_EQ(featureNames(assess(gpu, {"all-optional"}).info.features),
            "Float64, GlobalInt64Atomics, SharedInt64Atomics, MemoryModel");
}

TEST(MatricesTest, AreOfferedOnlyWhereTheirLayoutIsKnown) {
  const auto hasMatrices = [](VkDriverId driver, uint32_t chip) {
    PhysicalDevice gpu = gpuOf(0x10de);
    gpu.v12.driverID = driver;
    gpu.properties.deviceID = chip;
    gpu.features.matrices.cooperativeMatrix = gpu.features.v12.shaderFloat16 = VK_TRUE;
    return (assess(gpu, {}).info.features & image::CooperativeMatrices) != 0;
  };
  constexpr uint32_t hopper = 0x2330;
  constexpr uint32_t volta = 0x1db4;
  EXPECT_TRUE(hasMatrices(VK_DRIVER_ID_NVIDIA_PROPRIETARY, hopper));
  EXPECT_FALSE(hasMatrices(VK_DRIVER_ID_NVIDIA_PROPRIETARY, volta));
  EXPECT_FALSE(hasMatrices(VK_DRIVER_ID_MESA_RADV, hopper));
}

TEST(AppleTest, StaysWithinTheRecommendedWorkingSet) {
  for (const PhysicalDevice& gpu : {moltenVk(), kosmicKrisp()}) {
    const Capabilities capabilities = assess(gpu, {});
    EXPECT_EQ(capabilities.info.memoryBytes, capabilities.allowance.bytes);
    Ledger ledger(capabilities.allowance);
    Ledger::Share most = ledger.take(9 * gibibyte);
    EXPECT_TRUE(most);
    EXPECT_FALSE(ledger.take(600 * mebibyte));
    most.reset();
    EXPECT_TRUE(ledger.take(600 * mebibyte));
  }
}

TEST(AppleTest, StaysWithinTheNumberOfAllocations) {
  Ledger ledger(assess(kosmicKrisp(), {}).allowance);
  std::vector<Ledger::Share> shares;
  while (Ledger::Share share = ledger.take(mebibyte)) shares.push_back(std::move(share));
  EXPECT_EQ(shares.size(), 4096U);
  shares.pop_back();
  EXPECT_TRUE(ledger.take(mebibyte));
}

/// A module whose product 8 is bare, and whose product 2 is exact.
Words moduleWithProducts(spv::MemoryModel model) {
  Words words = {spv::MagicNumber, 0x10500, 0, 10, 0};
  append(words, spv::OpMemoryModel, {0, model});
  append(words, spv::OpEntryPoint, {spv::ExecutionModelGLCompute, 7, 0});
  append(words, spv::OpDecorate, {2, spv::DecorationNoContraction});
  append(words, spv::OpTypeFloat, {1, 32});
  append(words, spv::OpTypeInt, {5, 32, 0});
  append(words, spv::OpFMul, {1, 8, 3, 4});
  append(words, spv::OpFMul, {1, 2, 3, 4});
  append(words, spv::OpIMul, {5, 9, 6, 6});
  return words;
}

bool holds(const Words& module, spv::Op operation, const Words& operands) {
  Words instruction;
  append(instruction, operation, operands);
  return !std::ranges::search(module, instruction).empty();
}

TEST(ExecutionModesTest, KeepsBareArithmeticExact) {
  for (const spv::MemoryModel model : {spv::MemoryModelGLSL450, spv::MemoryModelVulkan}) {
    const Words bare = moduleWithProducts(model);
    const auto bytes = std::as_bytes(std::span(bare));
    EXPECT_EQ(addExecutionModes(bytes, {}), bare);
    const Words exact = addExecutionModes(
        bytes,
        {.forbidsContraction = true, .allowsOnlyContraction = model == spv::MemoryModelGLSL450});
    EXPECT_TRUE(holds(exact, spv::OpDecorate, {8, spv::DecorationNoContraction}));
    EXPECT_EQ(exact.size(), bare.size() + 3);
  }
}

TEST(ExecutionModesTest, LetsTheNativeFormFuseAndNothingMore) {
  const Words bare = moduleWithProducts(spv::MemoryModelVulkan);
  const Words module =
      addExecutionModes(std::as_bytes(std::span(bare)), {.signedZeroInfNanPreserve = {32},
                                                         .forbidsContraction = true,
                                                         .allowsOnlyContraction = true});
  EXPECT_TRUE(holds(module, spv::OpDecorate, {8, spv::DecorationFPFastMathMode, 0x10000}));
  EXPECT_TRUE(holds(module, spv::OpExecutionModeId, {7, 6028, 1, 10}));
  EXPECT_TRUE(holds(module, spv::OpConstant, {5, 10, 0}));
  EXPECT_EQ(module[3], 11U);
  // SPIR-V forbids these beside that default.
  EXPECT_FALSE(holds(module, spv::OpDecorate, {2, spv::DecorationNoContraction}));
  EXPECT_FALSE(
      holds(module, spv::OpExecutionMode, {7, spv::ExecutionModeSignedZeroInfNanPreserve, 32}));
}

TEST(ExecutionModesTest, PutsEachAdditionInItsSection) {
  const auto module = [](bool withModes) {
    Words words = {spv::MagicNumber, 0x10500, 0, 10, 0};
    append(words, spv::OpCapability, {spv::CapabilityShader});
    if (withModes) {
      append(words, spv::OpCapability, {spv::CapabilityDenormPreserve});
      append(words, spv::OpExtension, literal("SPV_KHR_maximal_reconvergence"));
    }
    append(words, spv::OpMemoryModel, {0, 1});
    append(words, spv::OpEntryPoint, {spv::ExecutionModelGLCompute, 7, 0});
    if (withModes) {
      append(words, spv::OpExecutionMode, {7, spv::ExecutionModeDenormPreserve, 32});
      append(words, spv::OpExecutionMode, {7, 6023});
    }
    append(words, spv::OpTypeVoid, {1});
    return words;
  };
  const Words plain = module(false);
  const auto bytes = std::as_bytes(std::span(plain));
  EXPECT_EQ(addExecutionModes(bytes, {}), plain);
  EXPECT_EQ(addExecutionModes(bytes, {.denormPreserve = {32}, .maximallyReconverges = true}),
            module(true));
  EXPECT_EQ(outcomeOf([&] { addExecutionModes(bytes.first(44), {}); }).code,
            cudaErrorInvalidKernelImage);
}

TEST(RowKernelTest, CoversHugeRowsInDispatchesThatAnyDeviceTakes) {
  Buffer buffer;
  buffer.address = 4096;
  for (const Rows rows : {Rows{(uint64_t{5} << 30) + 3, 1}, Rows{1000, 1 << 20}}) {
    uint64_t covered = 0;
    for (const RowDispatch& part : planFill({.buffer = &buffer, .pitch = 1024}, 0, rows)) {
      EXPECT_EQ(part.arguments.to % part.unitBytes, 0U);
      EXPECT_LE(part.arguments.units, 65535 * rowKernelThreads);
      if (rows.count == 1) EXPECT_EQ(part.arguments.to, 4096 + covered);
      covered += uint64_t{part.arguments.units} * part.unitBytes;
    }
    EXPECT_EQ(covered, rows.width * rows.count);
  }
}

/// A driver that counts what it compiles. Unlike software Vulkan, it fills a pipeline cache: with
/// its own edition and the pipeline's constants.
struct CountingDriver {
  static inline int compilations = 0;
  static inline char edition = 'a';
  static inline std::string cache;

  static VkResult createCache(VkDevice, const VkPipelineCacheCreateInfo* info,
                              const VkAllocationCallbacks*, VkPipelineCache*) {
    const auto* bytes = static_cast<const char*>(info->pInitialData);
    cache.assign(bytes, bytes + info->initialDataSize);
    return VK_SUCCESS;
  }

  static VkResult readCache(VkDevice, VkPipelineCache, size_t* size, void* bytes) {
    *size = cache.size();
    if (bytes) cache.copy(static_cast<char*>(bytes), cache.size());
    return VK_SUCCESS;
  }

  static VkResult createPipeline(VkDevice, VkPipelineCache, uint32_t,
                                 const VkComputePipelineCreateInfo* info,
                                 const VkAllocationCallbacks*, VkPipeline*) {
    const VkSpecializationInfo& constants = *info->stage.pSpecializationInfo;
    std::string entry(sizeof(VkPipelineCacheHeaderVersionOne), edition);
    entry.append(static_cast<const char*>(constants.pData), constants.dataSize);
    const bool isHit = std::exchange(cache, entry) == entry;
    compilations += isHit ? 0 : 1;
    static_cast<const VkPipelineCreationFeedbackCreateInfo*>(info->pNext)
        ->pPipelineCreationFeedback->flags =
        VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT |
        (isHit ? VK_PIPELINE_CREATION_FEEDBACK_APPLICATION_PIPELINE_CACHE_HIT_BIT : 0);
    return VK_SUCCESS;
  }

  /// Runs a program that uses these block sizes. Returns how many pipelines were compiled.
  static int start(std::initializer_list<uint32_t> blockSizes) {
    PhysicalDevice gpu = gpuOf(nvidia);
    gpu.extensions = {{VK_EXT_PIPELINE_CREATION_FEEDBACK_EXTENSION_NAME, 1}};
    LogicalDevice device(gpu, VK_NULL_HANDLE,
                         [](VkDevice, const char*) { return PFN_vkVoidFunction(); });
    device.vkDestroyDevice = [](auto...) {};
    device.vkCreatePipelineLayout = [](auto...) { return VK_SUCCESS; };
    device.vkCreateShaderModule = [](auto...) { return VK_SUCCESS; };
    device.vkCreatePipelineCache = createCache;
    device.vkGetPipelineCacheData = readCache;
    device.vkCreateComputePipelines = createPipeline;
    const Capabilities capabilities = assess(gpu, {});
    PipelineBuilder builder(device, capabilities);
    const image::Kernel kernel = rowKernel(4, true);
    pipelinesBuilt = compilations = 0;
    for (const uint32_t threads : blockSizes)
      builder.build({.kernel = &kernel, .code = kernel.forms.data(), .block = {threads, 1, 1}});
    EXPECT_EQ(pipelinesBuilt, compilations);
    return compilations;
  }
};

TEST(PipelineCacheTest, ASecondStartBuildsNothing) {
  std::string folder = testing::TempDir() + "pipelinesXXXXXX";
  setenv("SMELT_CACHE_DIR", mkdtemp(folder.data()), 1);
  EXPECT_EQ(CountingDriver::start({32, 64}), 2);
  EXPECT_EQ(CountingDriver::start({32, 64}), 0);
  EXPECT_EQ(CountingDriver::start({64, 96}), 1);
  // An entry that the driver declines is replaced.
  ++CountingDriver::edition;
  EXPECT_EQ(CountingDriver::start({32}), 1);
  EXPECT_EQ(CountingDriver::start({32}), 0);
  unsetenv("SMELT_CACHE_DIR");
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace smelt::runtime::vulkan
