// Launches, modules and the log, on the fake device.
#include "runtime/core/context.h"

#include "fake_device.h"
#include "runtime/core/graphs/work.h"
#include "runtime/core/launch.h"

namespace smelt::runtime {
namespace {

using image::LaunchHeader;

struct ContextTest : testing::Test {
  void run(image::Kernel kernel, Dimensions grid, std::vector<void*> arguments = {},
           cudaStream_t stream = nullptr) {
    kernel.argumentBytes = sizeof(LaunchHeader) + 24;
    if (kernel.forms.empty()) kernel.forms = {{.format = image::CodeFormat::SpirV}};
    Function function(device, adapter.info, std::make_shared<image::Kernel>(kernel), nullptr, 77);
    launch(context, *context.stream(stream), function, {grid, {1, 1, 1}}, arguments.data());
  }

  /// The host's view of some memory that a kernel was given.
  std::byte* exchangeMemoryAt(uint64_t address) {
    const Block probe = context.memory().exchangeHeap().allocate(1);
    return probe->buffer->host + (address - probe->buffer->address);
  }

  image::LogHeader& launchLogger() {
    context.log().setCapacity(4096);
    run({.writesLog = true}, {1, 1, 1});
    const uint64_t address = device.dispatches[0].read<LaunchHeader>(0).log;
    return *reinterpret_cast<image::LogHeader*>(exchangeMemoryAt(address));
  }

  FakeAdapter adapter;
  Context context{adapter};
  FakeDevice& device = static_cast<FakeDevice&>(context.device());
};

TEST_F(ContextTest, SlicesCoverEachBlockOnceAndInOrder) {
  for (const Dimensions grid : {Dimensions{4, 3, 2}, {9, 2, 3}, {2, 7, 2}, {1, 1, 5}}) {
    device.dispatches.clear();
    run({}, grid);
    uint32_t next = 0;
    for (const FakeDevice::Dispatch& slice : device.dispatches) {
      const auto header = slice.read<LaunchHeader>(0);
      const auto [x, y, z] = header.firstBlock;
      EXPECT_EQ((z * grid[1] + y) * grid[0] + x, next);
      for (size_t axis = 0; axis < 3; ++axis) {
        EXPECT_EQ(header.gridDim[axis], grid[axis]);
        EXPECT_LE(slice.blocks[axis], adapter.info.maxBlocksPerDispatch[axis]);
        EXPECT_LE(header.firstBlock[axis] + slice.blocks[axis], grid[axis]);
      }
      next += slice.blocks[0] * slice.blocks[1] * slice.blocks[2];
    }
    EXPECT_EQ(next, grid[0] * grid[1] * grid[2]);
  }
}

TEST_F(ContextTest, PacksArgumentsAndTranslatesAPinnedPointer) {
  int16_t small = -2;
  void* pinned = context.memory().allocatePinned(16, 0);
  run({.parameters = {{64, 2}, {72, 8}}}, {1, 1, 1}, {&small, &pinned});
  const FakeDevice::Dispatch& dispatch = device.dispatches.at(0);
  EXPECT_EQ(dispatch.read<LaunchHeader>(0).globals, 77U);
  EXPECT_EQ(dispatch.read<int16_t>(64), -2);
  EXPECT_EQ(dispatch.read<uint64_t>(72),
            context.memory().locate(pinned, Side::Host).region.address());
}

TEST_F(ContextTest, GivesEachSliceItsOwnArgumentsInMemory) {
  run({.forms = {{.format = image::CodeFormat::SpirV, .readsArgumentsFromMemory = true}}},
      {9, 1, 1});
  ASSERT_EQ(device.dispatches.size(), 3U);
  for (const FakeDevice::Dispatch& slice : device.dispatches) {
    const uint64_t address = slice.read<LaunchHeader>(0).arguments;
    EXPECT_EQ(address % image::argumentAlignment, 0U);
    EXPECT_EQ(std::memcmp(exchangeMemoryAt(address), slice.arguments.data(), 64), 0);
  }
}

TEST_F(ContextTest, ZeroesTheLocksOnceAndOnlyForAKernelThatTakesThem) {
  run({}, {1, 1, 1});
  EXPECT_TRUE(device.zeroed.empty());
  for (int i = 0; i < 2; ++i) {
    run({.forms = {{.format = image::CodeFormat::SpirV, .takesLocks = true}}}, {1, 1, 1});
    const uint64_t workspace = device.dispatches.back().read<LaunchHeader>(0).workspace;
    EXPECT_EQ(workspace % 256, 0U);
    EXPECT_EQ(device.zeroed, (std::map<uint64_t, uint64_t>{{workspace, 4 << 16}}));
  }
}

TEST_F(ContextTest, GivesEachBlockOfASliceASlotInTheWorkspace) {
  constexpr uint32_t slotBytes = 200'000;
  const image::Code form{
      .format = image::CodeFormat::SpirV, .fixedSharedBytes = slotBytes, .sharedInWorkspace = true};
  adapter.info.maxBlocksPerDispatch = {65535, 65535, 65535};
  for (const Dimensions grid : {Dimensions{2, 1, 1}, {1000, 2, 1}, {10, 70, 2}, {5, 6, 70}}) {
    device.dispatches.clear();
    run({.forms = {form}}, grid);
    context.finish();
    const uint64_t held = context.memory().deviceHeap().usedBytes();
    const uint64_t map = roundUp(sizeof(image::MemoryMap), Heap::alignment);
    EXPECT_LE(held, Workspace::locksBytes + Workspace::maxSlotsBytes + map);
    uint32_t blocks = 0;
    for (const FakeDevice::Dispatch& slice : device.dispatches) {
      const auto [x, y, z] = slice.blocks;
      const uint64_t slots = x + grid[0] * (y - 1 + grid[1] * (z - 1));
      EXPECT_LE(Workspace::locksBytes + slots * slotBytes, held);
      EXPECT_TRUE(device.zeroed.contains(slice.read<LaunchHeader>(0).workspace));
      blocks += x * y * z;
    }
    EXPECT_EQ(blocks, grid[0] * grid[1] * grid[2]);
  }
}

TEST_F(ContextTest, TheDefaultStreamWaitsForBlockingStreamsAlone) {
  context.stream(context.createStream(cudaStreamDefault))->include(3);
  context.stream(context.createStream(cudaStreamNonBlocking))->include(5);
  EXPECT_EQ(context.stream(nullptr)->last(), 3U);
}

TEST_F(ContextTest, RefusesAStaleHandle) {
  cudaStream_t stream = context.createStream(0);
  context.destroyStream(stream);
  context.createStream(0);
  EXPECT_EQ(outcomeOf([&] { context.stream(stream); }).code, cudaErrorInvalidResourceHandle);
}

TEST_F(ContextTest, PrintsAnAssertionAndKeepsItsError) {
  image::LogHeader& log = launchLogger();
  const struct {
    image::LogRecord head;
    char text[8];
  } record = {{16, static_cast<uint32_t>(image::LogStream::Error)}, "failed\n"};
  std::memcpy(static_cast<void*>(&log + 1), &record, sizeof record);
  log.used = UINT32_MAX;  // A wild kernel may write anything.
  log.fault = static_cast<uint32_t>(image::DeviceFault::Assertion);
  const Outcome outcome = outcomeOf([&] { context.finish(); });
  EXPECT_EQ(outcome.code, cudaErrorAssert);
  EXPECT_EQ(outcome.message, "failed\n");
  EXPECT_EQ(outcomeOf([&] { run({}, {1, 1, 1}); }).code, cudaErrorAssert);
}

TEST_F(ContextTest, WarnsOfLostOutput) {
  launchLogger().dropped = 1;
  const Outcome outcome = outcomeOf([&] { context.finish(); });
  EXPECT_EQ(outcome.code, cudaSuccess);
  EXPECT_NE(outcome.message.find("cudaLimitPrintfFifoSize"), std::string::npos);
}

TEST_F(ContextTest, FallsBackToAnotherModuleThatHasTheKernel) {
  const auto imageWith = [](uint32_t localBytes) {
    return image::encode(
        {.kernels = {{.name = "k", .argumentBytes = 64, .localBytes = localBytes}}});
  };
  const std::vector<std::byte> images[] = {imageWith(1), imageWith(2)};
  Registry& registry = Registry::instance();
  Module* modules[2];
  for (size_t i = 0; i < 2; ++i) {
    modules[i] = registry.addModule({.image = images[i].data()});
    registry.add(Registry::Kind::Kernel, this, {modules[i], "k"});
  }
  for (size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(context.modules().function(this)->kernel().localBytes, i + 1);
    context.modules().unload(modules[i]);
    registry.removeModule(modules[i]);
  }
  EXPECT_EQ(outcomeOf([&] { context.modules().function(this); }).code,
            cudaErrorInvalidResourceHandle);
}

TEST(ModuleTest, RefusesAnotherCompilersImage) {
  const char foreign[64] = "fat binary";
  Module module({.image = foreign}, nullptr);
  const Outcome outcome = outcomeOf([&] { module.image(); });
  EXPECT_EQ(outcome.code, cudaErrorInvalidKernelImage);
  EXPECT_NE(outcome.message.find("not compiled by smeltcc"), std::string::npos);
}

struct OverlapTest : ContextTest {
  /// Whether a launch in this stream may run beside the one before.
  bool overlaps(cudaStream_t stream, image::Kernel kernel = {}) {
    run(std::move(kernel), {1, 1, 1}, {}, stream);
    return device.dispatches.back().overlaps;
  }

  bool overlapsAfter(const std::function<void()>& call) {
    overlaps(nullptr);
    overlaps(first);
    call();
    return overlaps(second);
  }

  cudaStream_t first = context.createStream(cudaStreamDefault);
  cudaStream_t second = context.createStream(cudaStreamDefault);
};

TEST_F(OverlapTest, ALaunchWaitsForItsOwnStreamAndTheDefaultOne) {
  cudaStream_t third = context.createStream(cudaStreamNonBlocking);
  std::string seen;
  for (cudaStream_t stream : {first, second, third, second, first, cudaStream_t(), first, first})
    seen += overlaps(stream) ? '+' : '|';
  EXPECT_EQ(seen, "|++|+|||");
}

TEST_F(OverlapTest, EndsAtEachCallThatOrdersStreams) {
  EXPECT_TRUE(overlapsAfter([] {}));
  cudaEvent_t event = context.events().add(std::make_shared<Event>(cudaEventDisableTiming));
  EXPECT_FALSE(overlapsAfter([&] { issue(context, second, EventWait(context, event)); }));
  EXPECT_FALSE(overlapsAfter([&] { issue(context, nullptr, EventRecord(context, event)); }));
  Pools& pools = context.part<Pools>();
  void* block = pools.allocate(*pools.find(pools.current()), 16);
  EXPECT_FALSE(overlapsAfter([&] { pools.release(block); }));
}

TEST_F(OverlapTest, LeavesOutKernelsThatShareTheWorkspaceOrSpin) {
  const image::Kernel kernel{
      .forms = {{.format = image::CodeFormat::SpirV, .sharedInWorkspace = true}}};
  overlaps(first, kernel);
  EXPECT_FALSE(overlaps(second, kernel));
  overlaps(first);
  EXPECT_FALSE(overlaps(second, {.spins = true}));
}

}  // namespace
}  // namespace smelt::runtime
