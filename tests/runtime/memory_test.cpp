#include "runtime/core/memory.h"

#include <random>

#include "fake_device.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime {
namespace {

TEST(RangeAllocatorTest, TakesTheBestFitAndMergesNeighbours) {
  RangeAllocator ranges(100, 100);
  for (uint64_t start = 100; start < 200; start += 10) EXPECT_EQ(ranges.take(10), start);
  EXPECT_EQ(ranges.take(1), std::nullopt);
  ranges.give(110, 10);
  ranges.give(130, 10);
  ranges.give(120, 10);
  ranges.give(170, 10);
  EXPECT_EQ(ranges.take(5), 170U);
  EXPECT_EQ(ranges.take(30), 110U);
}

struct MemoryTest : testing::Test {
  FakeAdapter adapter;
  FakeDevice device;
  Memory memory{device, adapter.info};
  Heap& heap = memory.deviceHeap();
};

TEST_F(MemoryTest, BlocksAreAlignedAndDisjoint) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
  std::vector<std::pair<Block, uint64_t>> live(50);
  for (int step = 0; step < 5000; ++step) {
    const uint64_t bytes = 1 + random() % (1U << random() % 26);
    const Block block = heap.allocate(bytes);
    ASSERT_EQ(block->address() % Heap::alignment, 0U);
    for (const auto& [other, size] : live) {
      ASSERT_TRUE(!other || other->address() + size <= block->address() ||
                  block->address() + bytes <= other->address());
    }
    live[random() % live.size()] = {block, bytes};
  }
  live.clear();
  EXPECT_EQ(heap.usedBytes(), 0U);
}

TEST_F(MemoryTest, SmallBlocksShareASlab) {
  std::vector<Block> blocks(10000);
  for (Block& block : blocks) block = heap.allocate(1000);
  EXPECT_EQ(device.buffers, 1);
}

TEST_F(MemoryTest, KeepsASmallEmptySlabAndNotALargeOne) {
  heap.allocate(1024 * mebibyte);
  EXPECT_EQ(device.buffers, 0);
  heap.allocate(1);
  EXPECT_EQ(device.buffers, 1);
}

TEST_F(MemoryTest, GivesUpEmptySlabsWhenTheDeviceIsFull) {
  device.room = 101 * mebibyte;
  heap.allocate(1);
  const Block large = heap.allocate(100 * mebibyte);
  EXPECT_EQ(outcomeOf([&] { heap.allocate(2 * mebibyte); }).code, cudaErrorMemoryAllocation);
  EXPECT_NE(heap.allocate(1), nullptr);
}

TEST_F(MemoryTest, LocatesTheInsideOfAnAllocation) {
  auto* start = static_cast<char*>(memory.allocateOnDevice(100));
  EXPECT_EQ(memory.locate(start + 40, Side::Unknown).bytesLeft, 60U);
  EXPECT_TRUE(memory.locate(start, Side::Host).isOnDevice());
  EXPECT_FALSE(memory.locate(start + 100, Side::Device).kind);
  EXPECT_FALSE(memory.release(start, AllocationKind::Pinned));
  EXPECT_TRUE(memory.release(start, AllocationKind::Device));
  EXPECT_FALSE(memory.locate(start, Side::Device).kind);
}

TEST_F(MemoryTest, TrustsTheProgramWhereAnAddressIsValidOnBothSides) {
  const std::vector<char> host(mebibyte);
  device.nextAddress = reinterpret_cast<uint64_t>(host.data());
  const void* pointer = memory.allocateOnDevice(100);
  EXPECT_TRUE(memory.locate(pointer, Side::Device).isOnDevice());
  EXPECT_FALSE(memory.locate(pointer, Side::Host).isOnDevice());
  const Outcome outcome = outcomeOf([&] { memory.locate(pointer, Side::Unknown); });
  EXPECT_EQ(outcome.code, cudaErrorInvalidValue);
  EXPECT_NE(outcome.message.find("both host and device"), std::string::npos);
}

TEST_F(MemoryTest, RefusesAKernelArgumentThatIsPinnedMemoryAndDeviceMemoryToo) {
  device.nextAddress = 0;
  const auto pinned = reinterpret_cast<uint64_t>(memory.allocatePinned(mebibyte, 0));
  device.nextAddress = pinned;
  const auto both = reinterpret_cast<uint64_t>(memory.allocateOnDevice(100));
  EXPECT_EQ(outcomeOf([&] { memory.addressForKernels(both); }).code, cudaErrorInvalidValue);
}

TEST_F(MemoryTest, WithoutWrappingKernelsReachPinnedButNotRegisteredMemory) {
  auto* pinned = static_cast<std::byte*>(memory.allocatePinned(100, 0));
  const uint64_t address = memory.addressForKernels(reinterpret_cast<uint64_t>(pinned + 8));
  EXPECT_NE(address, reinterpret_cast<uint64_t>(pinned + 8));
  EXPECT_EQ(memory.locate(reinterpret_cast<void*>(address), Side::Device).host, pinned + 8);
  EXPECT_EQ(memory.addressForKernels(12345), 12345U);

  char own[64];
  memory.registerHost(own + 8, 8, 0);
  EXPECT_EQ(outcomeOf([&] { memory.registerHost(own, 9, 0); }).code,
            cudaErrorHostMemoryAlreadyRegistered);
  EXPECT_EQ(outcomeOf([&] { memory.addressForKernels(reinterpret_cast<uint64_t>(own + 8)); }).code,
            cudaErrorNotSupported);
}

TEST_F(MemoryTest, WithoutWrappingThereIsNoManagedMemory) {
  const Outcome outcome = outcomeOf([&] { memory.allocateManaged(1); });
  EXPECT_EQ(outcome.code, cudaErrorNotSupported);
  EXPECT_NE(outcome.message.find("no managed memory"), std::string::npos);
}

TEST_F(MemoryTest, OffsetsLeadFromTheHostsPointersToTheirBuffers) {
  adapter.info.wrapAlignment = 4096;
  device.room = UINT64_MAX;
  EXPECT_EQ(memory.unified().version(), 0U);
  const uint64_t large = 3200 * mebibyte;  // It reaches into a second granule.
  auto* first = static_cast<std::byte*>(memory.allocatePinned(100, 0));
  auto* second = static_cast<std::byte*>(memory.allocateManaged(large));
  const auto map = std::make_unique<image::MemoryMap>();
  memory.unified().copyOffsetsTo(*map);
  for (const std::byte* pointer : {first, second, second + large - 1}) {
    const auto address = reinterpret_cast<uint64_t>(pointer);
    const uint64_t onDevice = memory.locate(pointer, Side::Unknown).region.address();
    EXPECT_EQ(memory.addressForKernels(address), address);
    ASSERT_TRUE(isInUnifiedRange(address));
    EXPECT_EQ(address + map->offsets[granuleOf(address)], onDevice);
  }
  const auto start = reinterpret_cast<uint64_t>(first);
  EXPECT_EQ(granuleOf(start - 512 * mebibyte), granuleOf(start));
  EXPECT_EQ(map->offsets[image::unifiedGranules], 0U);
}

TEST_F(MemoryTest, RefusesADeviceAddressInTheUnifiedRange) {
  adapter.info.wrapAlignment = 4096;
  device.nextAddress = image::unifiedStart;
  EXPECT_EQ(outcomeOf([&] { memory.allocateManaged(1); }).code, cudaErrorMemoryAllocation);
}

}  // namespace
}  // namespace smelt::runtime
