// The parts of the Vulkan backend that need no driver.
#include <algorithm>

#include "fake_device.h"
#include "runtime/backend/vulkan/capabilities.h"
#include "runtime/backend/vulkan/row_kernel.h"
#include "runtime/backend/vulkan/spirv_words.h"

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
  for (const Rows rows : {Rows{(uint64_t{5} << 30) + 3, 1}, Rows{1000, 1 << 20}}) {
    uint64_t covered = 0;
    for (const RowDispatch& part : planRows({.to = 4096, .toPitch = 1024}, rows)) {
      EXPECT_EQ(part.arguments.to % part.unitBytes, 0U);
      EXPECT_LE(part.arguments.units, 65535 * rowKernelThreads);
      if (rows.count == 1) EXPECT_EQ(part.arguments.to, 4096 + covered);
      covered += uint64_t{part.arguments.units} * part.unitBytes;
    }
    EXPECT_EQ(covered, rows.width * rows.count);
  }
}

}  // namespace
}  // namespace smelt::runtime::vulkan
