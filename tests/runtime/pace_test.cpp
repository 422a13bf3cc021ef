// Slices and batches that keep short of a watchdog, and statistics, by the fake device's clock.
#include <random>

#include "fake_device.h"
#include "runtime/core/grid_slicer.h"
#include "runtime/core/launch.h"
#include "runtime/core/transfer.h"

namespace smelt::runtime {
namespace {

constexpr int64_t microsecond = 1000;
constexpr int64_t millisecond = 1000 * microsecond;
constexpr int64_t limit = 50 * millisecond;
constexpr uint32_t waveBlocks = 16;

struct PaceTest : testing::Test {
  void open(std::chrono::milliseconds timeLimit, Statistics* statistics = nullptr) {
    adapter.info.maxBlocksPerDispatch = {INT32_MAX, 65535, 65535};
    adapter.info.maxCommandsPerBatch = 16;
    adapter.info.batchTimeLimit = timeLimit;
    context.emplace(adapter, statistics);
    context->queue().stop();  // So that no batch ends by the host's clock.
    device = static_cast<FakeDevice*>(&context->device());
  }

  void SetUp() override { open(std::chrono::milliseconds(limit / millisecond)); }

  Function make(bool spins = false) {
    const image::Kernel kernel{.spins = spins, .forms = {{.format = image::CodeFormat::SpirV}}};
    return {*device, adapter.info, std::make_shared<image::Kernel>(kernel), nullptr, 0};
  }

  /// Returns the number of slices.
  size_t run(Function& function, uint32_t blocks, int64_t nanosecondsPerBlock) {
    device->dispatches.clear();
    device->nanosecondsPerBlock = nanosecondsPerBlock;
    launch(*context, *context->stream(nullptr), function, {{blocks, 1, 1}, {128, 1, 1}}, nullptr);
    return device->dispatches.size();
  }

  FakeAdapter adapter;
  std::optional<Context> context;
  FakeDevice* device = nullptr;
};

TEST(GridSlicerTest, CoversEachBlockOnceAndInOrderWhateverTheSizes) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
  const auto upTo = [&](uint32_t most) { return static_cast<uint32_t>(1 + random() % most); };
  for (int round = 0; round < 1000; ++round) {
    const Dimensions grid{upTo(6), upTo(6), upTo(6)};
    const Dimensions most{upTo(9), upTo(9), upTo(9)};
    uint64_t next = 0;
    for (GridSlicer slicer(grid, most); !slicer.isDone();) {
      const uint32_t maxBlocks = upTo(80);
      const auto [first, size] = slicer.take(maxBlocks);
      ASSERT_EQ((first[2] * grid[1] + first[1]) * grid[0] + first[0], next);
      ASSERT_EQ(((size[2] - 1) * grid[1] + size[1] - 1) * grid[0] + size[0], blocksIn(size));
      ASSERT_LE(blocksIn(size), maxBlocks);
      for (size_t axis = 0; axis < 3; ++axis) {
        ASSERT_LE(size[axis], std::min(most[axis], grid[axis] - first[axis]));
      }
      next += blocksIn(size);
    }
    ASSERT_EQ(next, blocksIn(grid));
  }
}

TEST_F(PaceTest, SlicesTheFirstLaunchOfASlowKernelAndLearnsWithinIt) {
  Function function = make();
  const size_t slices = run(function, 100'000, 100 * microsecond);
  context->finish();
  EXPECT_EQ(device->dispatches[0].blocks[0], waveBlocks);
  EXPECT_EQ(device->clock, 200 * limit);
  EXPECT_LE(device->longestBatch, limit);
  EXPECT_LT(slices, 220U);
}

TEST_F(PaceTest, LeavesAQuickKernelWholeAndInFullBatchesOnceItIsKnown) {
  Function function = make();
  run(function, 10'000, 10);
  context->finish();
  const int batchesBefore = device->batches;
  for (int i = 0; i < 160; ++i) ASSERT_EQ(run(function, 10'000, 10), 1U);
  EXPECT_EQ(device->batches - batchesBefore, 10);
}

TEST_F(PaceTest, BoundsABatchOfLaunchesThatAreEachShortEnough) {
  Function slow = make();
  Function quick = make();
  for (int i = 0; i < 100; ++i) {
    ASSERT_EQ(run(slow, 10, 2 * millisecond), 1U);
    ASSERT_EQ(run(quick, 10, 10), 1U);
  }
  context->finish();
  EXPECT_LE(device->longestBatch, limit);
  EXPECT_LT(device->batches, 70);
}

TEST_F(PaceTest, NoticesThatAKernelHasBecomeSlow) {
  Function function = make();
  for (const int64_t cost : {int64_t{10}, millisecond}) {
    run(function, 1000, cost);
    context->finish();
  }
  device->longestBatch = 0;
  run(function, 1000, millisecond);
  context->finish();
  EXPECT_LE(device->longestBatch, limit);
}

TEST_F(PaceTest, NeverCutsBelowWhatFillsTheDevice) {
  Function function = make();
  EXPECT_EQ(run(function, 20 * waveBlocks, limit), 20U);
}

TEST_F(PaceTest, LearnsNothingFromAClockThatStandsStill) {
  Function function = make();
  EXPECT_EQ(run(function, 20 * waveBlocks, 0), 20U);
}

TEST_F(PaceTest, KeepsBlocksThatWaitForEachOtherTogether) {
  Function function = make(/*spins=*/true);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(run(function, 1000, millisecond), 1U);
    EXPECT_EQ(device->batches, i);
  }
}

TEST_F(PaceTest, BoundsABatchOfLargeFills) {
  constexpr uint64_t bytes = 1024 * mebibyte;
  const void* pointer = context->memory().allocateOnDevice(bytes);
  Transfer transfer(*context, *context->stream(nullptr), Blocking::No);
  for (int i = 0; i < 4; ++i) transfer.fill({pointer}, 1, {bytes});
  context->finish();
  EXPECT_EQ(device->batches, 4);
}

TEST_F(PaceTest, NeitherSlicesNorTimesWithoutAWatchdog) {
  open({});
  Function function = make();
  EXPECT_EQ(run(function, 100'000, millisecond), 1U);
  context->finish();
  EXPECT_EQ(device->timestamps, 0);
}

TEST_F(PaceTest, CountsLaunchesAndTheTimeInAndBetweenBatches) {
  Statistics statistics;
  open({}, &statistics);
  Function function = make();
  for (int i = 0; i < 2; ++i) {
    device->clock += 500 * millisecond;
    run(function, 10, millisecond);
    run(function, 20, millisecond);
    context->finish();
  }
  context.reset();
  EXPECT_EQ(statistics.toJson("fake", "a \"GPU\"\n", 3),
            R"({"backend": "fake", "device": "a \"GPU\"", "launches": 4, "pipelines_built": 3, )"
            "\"busy_seconds\": 0.060000000, \"elapsed_seconds\": 0.560000000}\n");
}

}  // namespace
}  // namespace smelt::runtime
