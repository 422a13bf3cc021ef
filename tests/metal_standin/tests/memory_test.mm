// Buffers, residency and blits.
#import "machine.h"

#include <csignal>
#include <cstdlib>

namespace standin::test {
namespace {

constexpr NSUInteger page = 16384;

/// Whether a kernel can read and write the buffer through its address, with nothing else declared.
bool isReachable(const Machine& machine, id<MTLBuffer> buffer, MTLResourceUsage usage = 0) {
  words(buffer)[0] = 0;
  NSError* error = machine.compute([&](Compute encoder) {
    if (usage) [encoder useResource:buffer usage:usage];
    machine.appendDigit(encoder, buffer, 7);
  });
  if (error) EXPECT_EQ(error.code, NSInteger{MTLCommandBufferErrorPageFault});
  EXPECT_EQ(words(buffer)[0], error ? 0U : 7U);
  return !error;
}

Scenario copying(NSUInteger from, NSUInteger to, NSUInteger bytes, NSUInteger length = 64) {
  return [=](Machine& machine) {
    id<MTLBuffer> buffer = machine.buffer(length);
    machine.blit([&](Blit encoder) {
      [encoder copyFromBuffer:buffer
                 sourceOffset:from
                     toBuffer:buffer
            destinationOffset:to
                         size:bytes];
    });
  };
}

TEST(Buffer, AHostLoadThroughAGpuAddressFaults) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Machine machine;
  const auto* word = reinterpret_cast<volatile int*>(machine.buffer().gpuAddress);
  EXPECT_EXIT(std::_Exit(*word), testing::KilledBySignal(SIGSEGV), "");
}

TEST(Buffer, PrivateStorageIsHidden) {
  expectMisuse("private",
               [](Machine& machine) { words(machine.buffer(64, MTLResourceStorageModePrivate)); });
}

TEST(Buffer, HasAGreatestLength) {
  withKnob("SMELT_STANDIN_MAX_BUFFER=65536", [](Machine& machine) {
    EXPECT_EQ(machine.device().maxBufferLength, 65536U);
    EXPECT_TRUE(machine.buffer(65536));
    EXPECT_FALSE(machine.buffer(65537));
    EXPECT_FALSE(machine.buffer(0));
  });
}

TEST(Buffer, WrapsOnlyWholePages) {
  const auto wrapping = [](NSUInteger offset, NSUInteger bytes) {
    return [=](Machine& machine) {
      alignas(page) static char pages[2 * page];
      __block void* returned = nullptr;
      [[machine.device() newBufferWithBytesNoCopy:pages + offset
                                           length:bytes
                                          options:untracked
                                      deallocator:^(void* start, NSUInteger) {
                                        returned = start;
                                      }] release];
      EXPECT_EQ(returned, pages + offset);
    };
  };
  expectMisuse("whole pages", wrapping(4096, page));
  expectMisuse("whole pages", wrapping(0, 4096));
  Machine machine;
  wrapping(page, page)(machine);
}

TEST(Residency, AnUndeclaredBufferFaults) {
  const Machine machine;
  EXPECT_FALSE(isReachable(machine, machine.buffer()));
}

TEST(Residency, UseResourceGrantsItsUsageToOneEncoder) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer();
  EXPECT_TRUE(isReachable(machine, buffer, MTLResourceUsageRead | MTLResourceUsageWrite));
  EXPECT_FALSE(isReachable(machine, buffer));
  EXPECT_FALSE(isReachable(machine, buffer, MTLResourceUsageRead));
  EXPECT_FALSE(isReachable(machine, buffer, MTLResourceUsageWrite));
}

TEST(Residency, ASetCountsAsCommittedAndAttached) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer();
  id<MTLResidencySet> set = machine.setWith(buffer);
  [machine.queue() addResidencySet:set];
  EXPECT_FALSE(isReachable(machine, buffer));
  [set commit];
  EXPECT_TRUE(isReachable(machine, buffer));
  [machine.queue() removeResidencySet:set];
  EXPECT_FALSE(isReachable(machine, buffer));
  [machine.queue() addResidencySet:set];
  [set removeAllocation:buffer];
  EXPECT_TRUE(isReachable(machine, buffer));
  [set commit];
  EXPECT_FALSE(isReachable(machine, buffer));
}

TEST(Residency, IsFixedWhenTheCommandBufferIsCommitted) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer();
  id<MTLResidencySet> set = machine.setWith(buffer);
  id<MTLCommandBuffer> commands = machine.commands();
  [commands useResidencySet:set];
  Compute encoder = [commands computeCommandEncoder];
  machine.appendDigit(encoder, buffer, 1);
  [encoder endEncoding];
  [commands commit];
  [set commit];
  [commands waitUntilCompleted];
  EXPECT_EQ(commands.error.code, NSInteger{MTLCommandBufferErrorPageFault});
}

TEST(Residency, CannotExceedTheWorkingSet) {
  const std::string knob = "SMELT_STANDIN_WORKING_SET=65536";
  const Scenario inASet = [](Machine& machine) {
    id<MTLResidencySet> set = machine.setWith(machine.buffer(3 * page));
    [set addAllocation:machine.buffer(page + 1)];
    [set commit];
  };
  const Scenario inAnEncoder = [](Machine& machine) {
    machine.compute([&](Compute encoder) {
      [encoder useResource:machine.buffer(3 * page) usage:MTLResourceUsageRead];
      [encoder setBuffer:machine.buffer(2 * page) offset:0 atIndex:0];
    });
  };
  expectMisuse("81920 resident bytes exceed", inASet, knob);
  expectMisuse("81920 resident bytes exceed", inAnEncoder, knob);
}

TEST(Residency, AVirtualMachineHasNoSets) {
  withKnob("SMELT_STANDIN_VIRTUAL=1", [](Machine& machine) {
    EXPECT_FALSE(machine.setWith(machine.buffer()));
    EXPECT_FALSE([machine.device() supportsFamily:MTLGPUFamilyApple7]);
  });
}

TEST(Residency, SetsNeedMacOS15) {
  expectMisuse(
      "needs macOS 15", [](Machine& machine) { machine.setWith(machine.buffer()); },
      "SMELT_STANDIN_MACOS=14");
}

TEST(Blit, ChecksItsRanges) {
  expectMisuse("multiples of 4", copying(2, 32, 4));
  expectMisuse("multiples of 4", copying(0, 32, 6));
  expectMisuse("overruns", copying(0, 60, 8));
  expectMisuse("overlap", copying(0, 4, 8));
  constexpr NSUInteger gib = NSUInteger{1} << 30;
  expectMisuse("2 GiB", copying(0, 3 * gib, 3 * gib, 6 * gib));
}

TEST(Blit, IsOrderedOnlyOnTrackedBuffers) {
  const Machine machine;
  const auto fillThenCopy = [&](MTLResourceOptions options) {
    id<MTLBuffer> buffer = machine.buffer(64, options);
    machine.blit([&](Blit encoder) {
      [encoder fillBuffer:buffer range:NSMakeRange(0, 4) value:0x11];
      [encoder copyFromBuffer:buffer sourceOffset:0 toBuffer:buffer destinationOffset:4 size:4];
    });
    return words(buffer)[1];
  };
  EXPECT_EQ(fillThenCopy(MTLResourceHazardTrackingModeDefault), 0x11111111U);
  EXPECT_EQ(fillThenCopy(untracked), 0U);
}

}  // namespace
}  // namespace standin::test
