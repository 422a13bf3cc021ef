#include "runtime/core/function.h"

#include "fake_device.h"

namespace smelt::runtime {
namespace {

using image::CodeFormat;

image::Code spirV(uint32_t features = 0) {
  return {.format = CodeFormat::SpirV, .features = features};
}

struct FunctionTest : testing::Test {
  Function make(std::vector<image::Code> forms, bool spins = false) {
    const image::Kernel kernel{.name = "_Z4stepi", .spins = spins, .forms = std::move(forms)};
    return {device, adapter.info, std::make_shared<image::Kernel>(kernel), nullptr, 0};
  }

  FakeAdapter adapter;
  FakeDevice device;
};

TEST_F(FunctionTest, TakesTheFirstFormThatTheDeviceCanRun) {
  Function function = make({{.format = CodeFormat::Cpu},
                            spirV(image::Subgroup32 | image::Float64),
                            spirV(image::Float64),
                            spirV()});
  EXPECT_EQ(function.variant({1, 1, 1}, 0)->recipe.code, &function.kernel().forms[2]);
}

TEST_F(FunctionTest, AddsUpSharedMemory) {
  Function function =
      make({{.format = CodeFormat::SpirV, .fixedSharedBytes = 100, .sharedBytesPerThread = 8}});
  EXPECT_EQ(function.variant({4, 2, 2}, 5)->recipe.sharedBytes, 240U);
  const Outcome outcome = outcomeOf([&] { function.variant({1, 1, 1}, 40000); });
  EXPECT_EQ(outcome.code, cudaErrorLaunchOutOfResources);
  EXPECT_EQ(outcome.message,
            "smelt: kernel step(int) needs 40112 bytes of shared memory; the fake has 32768\n");
}

TEST_F(FunctionTest, MovesSharedMemoryToTheWorkspaceOnlyIfItMust) {
  Function function = make({spirV(), {.format = CodeFormat::SpirV, .sharedInWorkspace = true}});
  function.setAttribute(cudaFuncAttributeMaxDynamicSharedMemorySize, 227 * 1024);
  EXPECT_EQ(function.attributes().maxDynamicSharedSizeBytes, 227 * 1024);
  EXPECT_EQ(function.residentBlocks(32, 227 * 1024), 1U);
  EXPECT_EQ(function.variant({32, 1, 1}, 32768)->recipe.deviceSharedBytes(), 32768U);
  for (uint32_t bytes = 32769; bytes <= 227 * 1024; bytes += 1000) {
    const PipelineRecipe recipe = function.variant({32, 1, 1}, bytes)->recipe;
    ASSERT_GE(recipe.sharedBytes, bytes);
    ASSERT_EQ(recipe.deviceSharedBytes(), 16U);
  }
}

TEST_F(FunctionTest, ProvidesNoDynamicSharedMemoryThatAKernelIgnores) {
  const image::Kernel kernel{.ignoresDynamicShared = true, .forms = {spirV()}};
  Function function(device, adapter.info, std::make_shared<image::Kernel>(kernel), nullptr, 0);
  EXPECT_EQ(function.variant({1, 1, 1}, 40000)->recipe.sharedBytes, 16U);
}

TEST_F(FunctionTest, NamesAMissingFeatureOnce) {
  Function function = make({spirV(image::Subgroup32 | image::GlobalInt64Atomics),
                            spirV(image::GlobalInt64Atomics | image::Float64)});
  const auto build = [&] { function.variant({1, 1, 1}, 0); };
  EXPECT_EQ(outcomeOf(build).message,
            "smelt: kernel step(int) needs GlobalInt64Atomics, which the fake lacks\n");
  const Outcome again = outcomeOf(build);
  EXPECT_EQ(again.code, cudaErrorNoKernelImageForDevice);
  EXPECT_EQ(again.message, "");
}

TEST_F(FunctionTest, BuildsFewPipelinesForManySharedSizes) {
  Function function = make({spirV()});
  for (uint32_t bytes = 0; bytes <= 32768; bytes += 4) {
    const uint32_t granted = function.variant({32, 1, 1}, bytes)->recipe.sharedBytes;
    ASSERT_GE(granted, bytes);
    ASSERT_LE(granted, adapter.info.maxSharedBytes);
  }
  EXPECT_EQ(device.pipelinesBuilt, 10);
}

TEST_F(FunctionTest, DropsTheVariantThatWasUsedLongestAgo) {
  Function function = make({spirV()});
  const std::weak_ptr<const Variant> favourite = function.variant({1, 1, 1}, 0);
  const std::weak_ptr<const Variant> forgotten = function.variant({2, 1, 1}, 0);
  for (uint32_t threads = 3; threads <= Function::maxVariants + 1; ++threads) {
    function.variant({1, 1, 1}, 0);
    function.variant({threads, 1, 1}, 0);
  }
  EXPECT_FALSE(favourite.expired());
  EXPECT_TRUE(forgotten.expired());
}

TEST_F(FunctionTest, PromisesOneResidentBlockOfAKernelThatSpins) {
  EXPECT_EQ(make({}).residentBlocks(128, 0), 16U);
  EXPECT_EQ(make({}).residentBlocks(128, 32768), 7U);
  EXPECT_EQ(make({}, true).residentBlocks(128, 0), 1U);
}

}  // namespace
}  // namespace smelt::runtime
