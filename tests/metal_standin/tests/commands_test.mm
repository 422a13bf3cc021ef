// When and in what order work runs, and the life of command buffers and encoders.
#import "machine.h"

#include <filesystem>
#include <fstream>
#include <future>
#include <stdexcept>
#include <thread>

namespace standin::test {
namespace {

constexpr MTLResourceUsage readWrite = MTLResourceUsageRead | MTLResourceUsageWrite;

void encodeFill(id<MTLCommandBuffer> commands, id<MTLBuffer> buffer) {
  Blit encoder = [commands blitCommandEncoder];
  encoder.label = @"ones";
  [encoder fillBuffer:buffer range:NSMakeRange(0, 4) value:1];
  [encoder endEncoding];
}

/// Runs `action` while the GPU is kept from starting anything.
void whileGpuIsHeld(const Machine& machine, const std::function<void()>& action) {
  const auto held = std::make_shared<std::promise<void>>();
  std::promise<void> release;
  const std::shared_future<void> released = release.get_future();
  id<MTLCommandBuffer> blocker = machine.commands();
  [blocker addCompletedHandler:^(id<MTLCommandBuffer>) {
    held->set_value();
    released.wait();
  }];
  [blocker commit];
  held->get_future().wait();
  action();
  release.set_value();
}

struct Ordering {
  MTLResourceOptions options = untracked;
  bool hasFence = false;
  bool sharesCommandBuffer = true;
};

/// 12 if two encoders run in order, else 21.
uint32_t orderOfEncoders(Ordering ordering) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer(64, ordering.options);
  id<MTLFence> fence = [[machine.device() newFence] autorelease];
  id<MTLCommandBuffer> commands = machine.commands();
  whileGpuIsHeld(machine, [&] {
    for (const uint32_t digit : {1, 2}) {
      if (digit == 2 && !ordering.sharesCommandBuffer) {
        [commands commit];
        commands = machine.commands();
      }
      Compute encoder = [commands computeCommandEncoder];
      if (ordering.hasFence) [encoder waitForFence:fence];
      [encoder useResource:buffer usage:readWrite];
      machine.appendDigit(encoder, buffer, digit);
      if (ordering.hasFence) [encoder updateFence:fence];
      [encoder endEncoding];
    }
    [commands commit];
  });
  [commands waitUntilCompleted];
  return words(buffer)[0];
}

uint32_t orderOfDispatches(MTLDispatchType type, bool hasBarrier) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer();
  id<MTLCommandBuffer> commands = machine.commands();
  Compute encoder = [commands computeCommandEncoderWithDispatchType:type];
  [encoder useResource:buffer usage:readWrite];
  machine.appendDigit(encoder, buffer, 1);
  if (hasBarrier) [encoder memoryBarrierWithScope:MTLBarrierScopeBuffers];
  machine.appendDigit(encoder, buffer, 2);
  [encoder endEncoding];
  finish(commands);
  return words(buffer)[0];
}

TEST(CommandBuffer, RunsNothingBeforeCommit) {
  const Machine machine;
  id<MTLBuffer> buffer = machine.buffer();
  id<MTLCommandBuffer> commands = machine.commands();
  encodeFill(commands, buffer);
  finish(machine.commands());
  EXPECT_EQ(words(buffer)[0], 0U);
  whileGpuIsHeld(machine, [&] {
    [commands commit];
    EXPECT_EQ(commands.status, MTLCommandBufferStatusCommitted);
    EXPECT_EQ(commands.GPUEndTime, 0);
    EXPECT_EQ(words(buffer)[0], 0U);
  });
  [commands waitUntilCompleted];
  EXPECT_EQ(words(buffer)[0], 0x01010101U);
  EXPECT_GT(commands.GPUStartTime, 0);
  EXPECT_GE(commands.GPUEndTime, commands.GPUStartTime);
}

TEST(CommandBuffer, CallsHandlersOnAnotherThread) {
  const Machine machine;
  __block std::thread::id caller = std::this_thread::get_id();
  id<MTLCommandBuffer> commands = machine.commands();
  [commands addCompletedHandler:^(id<MTLCommandBuffer> done) {
    EXPECT_EQ(done.status, MTLCommandBufferStatusCompleted);
    caller = std::this_thread::get_id();
  }];
  finish(commands);
  EXPECT_NE(caller, std::this_thread::get_id());
}

TEST(Order, EncodersNeedAFenceOrATrackedBuffer) {
  for (const bool shared : {true, false}) {
    EXPECT_EQ(orderOfEncoders({.sharesCommandBuffer = shared}), 21U);
    EXPECT_EQ(orderOfEncoders({.hasFence = true, .sharesCommandBuffer = shared}), 12U);
    EXPECT_EQ(orderOfEncoders(
                  {.options = MTLResourceHazardTrackingModeTracked, .sharesCommandBuffer = shared}),
              12U);
  }
}

TEST(Order, ConcurrentDispatchesNeedABarrier) {
  EXPECT_EQ(orderOfDispatches(MTLDispatchTypeSerial, false), 12U);
  EXPECT_EQ(orderOfDispatches(MTLDispatchTypeConcurrent, false), 21U);
  EXPECT_EQ(orderOfDispatches(MTLDispatchTypeConcurrent, true), 12U);
}

TEST(CommandBuffer, KeepsItsSequence) {
  const auto expectOnOpenEncoder = [](const char* pattern, auto action) {
    expectMisuse(pattern, [=](Machine& machine) {
      id<MTLCommandBuffer> commands = machine.commands();
      action(commands, [commands computeCommandEncoder]);
    });
  };
  expectOnOpenEncoder("one open encoder", [](id<MTLCommandBuffer> commands, Compute) {
    [commands blitCommandEncoder];
  });
  expectOnOpenEncoder("still open",
                      [](id<MTLCommandBuffer> commands, Compute) { finish(commands); });
  expectOnOpenEncoder(
      "uncommitted", [](id<MTLCommandBuffer> commands, Compute) { [commands waitUntilCompleted]; });
  expectOnOpenEncoder("after endEncoding", [](id<MTLCommandBuffer>, Compute encoder) {
    [encoder endEncoding];
    dispatch(encoder);
  });
  expectOnOpenEncoder("is committed", [](id<MTLCommandBuffer> commands, Compute encoder) {
    [encoder endEncoding];
    [commands commit];
    [commands commit];
  });
}

TEST(Queue, Holds64CommandBuffers) {
  expectMisuse("64 command buffers", [](Machine& machine) {
    for (int count = 0; count < 65; ++count) machine.commands();
  });
  const Machine machine;
  for (int count = 0; count < 200; ++count) [machine.commands() commit];
  EXPECT_FALSE(finish(machine.commands()));
}

TEST(Ownership, AnEncoderIsAutoreleased) {
  expectMisuse("released without endEncoding", [](Machine& machine) {
    @autoreleasepool {
      [machine.commands() computeCommandEncoder];
    }
  });
}

TEST(Ownership, AutoreleasingNeedsAPool) {
  expectMisuse("outside any @autoreleasepool",
               [](Machine& machine) { std::thread([&] { machine.commands(); }).join(); });
}

TEST(Ownership, OnlyRetainedReferencesKeepABuffer) {
  const auto releaseEarly = [](Machine& machine, id<MTLCommandBuffer> commands) {
    const NSUInteger before = machine.device().currentAllocatedSize;
    id<MTLBuffer> buffer = [machine.device() newBufferWithLength:64 options:untracked];
    encodeFill(commands, buffer);
    [buffer release];
    EXPECT_FALSE(finish(commands));
    EXPECT_EQ(machine.device().currentAllocatedSize, before);
  };
  expectMisuse("still needed", [&](Machine& machine) {
    releaseEarly(machine, [machine.queue() commandBufferWithUnretainedReferences]);
  });
  withKnob("", [&](Machine& machine) { releaseEarly(machine, machine.commands()); });
}

TEST(ObjectiveCpp, CatchesExceptionsAsOnAMac) {
  EXPECT_THROW(throw std::runtime_error("thrown"), std::runtime_error);
}

TEST(Capture, IsOffByDefault) {
  MTLCaptureManager* manager = [MTLCaptureManager sharedCaptureManager];
  EXPECT_FALSE([manager supportsDestination:MTLCaptureDestinationGPUTraceDocument]);
}

TEST(Capture, WritesWhatWasCommitted) {
  withKnob("MTL_CAPTURE_ENABLED=1", [](Machine& machine) {
    const std::string path = testing::TempDir() + std::to_string(getpid()) + ".gputrace";
    MTLCaptureManager* manager = [MTLCaptureManager sharedCaptureManager];
    MTLCaptureDescriptor* descriptor = [[MTLCaptureDescriptor new] autorelease];
    descriptor.captureObject = machine.device();
    descriptor.destination = MTLCaptureDestinationGPUTraceDocument;
    descriptor.outputURL = [NSURL fileURLWithPath:[NSString stringWithUTF8String:path.c_str()]];
    ASSERT_TRUE([manager startCaptureWithDescriptor:descriptor error:nullptr]);
    id<MTLCommandBuffer> commands = machine.commands();
    commands.label = @"batch";
    encodeFill(commands, machine.buffer());
    finish(commands);
    [manager stopCapture];

    std::string text;
    std::getline(std::ifstream(path + "/commands.txt"), text, '\0');
    EXPECT_EQ(text, "encoder blit\nfill bytes=4 in 'ones'\nend in 'ones'\ncommit 'batch'\n");
    EXPECT_FALSE([manager startCaptureWithDescriptor:descriptor error:nullptr]);
    std::filesystem::remove_all(path);
  });
}

}  // namespace
}  // namespace standin::test
