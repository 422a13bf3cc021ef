#include "runtime/core/queue.h"

#include <future>
#include <set>

#include "fake_device.h"

namespace smelt::runtime {
namespace {

struct QueueTest : testing::Test {
  Ticket addCopy(Start start = Start::Lazily) {
    return queue.enqueue([](Device& target) { target.copy({}, {}, {}); }, start);
  }

  FakeAdapter adapter;
  FakeDevice device;
  Queue queue{device, adapter.info};
};

TEST_F(QueueTest, SubmitsAnOpenBatchThatNobodyWaitsFor) {
  const Ticket ticket = addCopy();
  while (device.submitted != ticket) std::this_thread::yield();
  EXPECT_FALSE(queue.isComplete(ticket));
  queue.wait(ticket);
  EXPECT_TRUE(queue.isComplete(ticket));
}

TEST_F(QueueTest, GathersCommandsWhileTheDeviceIsBusy) {
  queue.stop();
  addCopy(Start::IfIdle);
  EXPECT_EQ(device.batches, 1);
  for (int i = 0; i < 7; ++i) addCopy(Start::IfIdle);
  EXPECT_EQ(device.batches, 1);
  addCopy();
  EXPECT_EQ(device.batches, 2);
}

TEST_F(QueueTest, WaitsOnlyForTheEndOfABatch) {
  queue.stop();
  const Ticket first = addCopy();
  const Ticket last = addCopy();
  queue.wait(first);
  EXPECT_EQ(device.done, last);
}

TEST_F(QueueTest, LimitsTheBatchesInFlight) {
  for (int i = 0; i < 100; ++i) {
    addCopy(Start::Now);
    EXPECT_LE(device.submitted - device.done, adapter.info.maxBatchesInFlight);
  }
}

TEST_F(QueueTest, KeepsWhatACommandOwnsUntilItIsComplete) {
  const auto resource = std::make_shared<int>();
  queue.enqueue([resource](Device&) {}, Start::Now);
  addCopy(Start::Now);
  EXPECT_EQ(resource.use_count(), 2);
  queue.finish();
  EXPECT_EQ(resource.use_count(), 1);
}

TEST_F(QueueTest, HoldsLaterWorkBehindAHostFunction) {
  std::promise<void> gate;
  const Ticket before = addCopy();
  const Ticket function = queue.enqueueHostFunction([&] {
    EXPECT_EQ(device.done, before);
    EXPECT_TRUE(Queue::isInHostFunction());
    gate.get_future().wait();
    EXPECT_EQ(device.copies, 1);
  });
  const Ticket after = addCopy(Start::Now);
  queue.wait(before);
  EXPECT_FALSE(queue.isComplete(function));
  EXPECT_FALSE(queue.isComplete(after));
  gate.set_value();
  queue.wait(after);
  EXPECT_EQ(device.copies, 2);
}

TEST_F(QueueTest, RemembersALostDevice) {
  const Ticket ticket = addCopy();
  device.isLost = true;
  EXPECT_EQ(outcomeOf([&] { queue.wait(ticket); }).code, cudaErrorLaunchFailure);
  device.isLost = false;
  EXPECT_EQ(outcomeOf([&] { addCopy(); }).code, cudaErrorLaunchFailure);
}

TEST_F(QueueTest, ReleasesWaitersWhenTheDeviceIsLostBeforeAHostFunction) {
  device.isLost = true;
  addCopy();
  cudaError_t seen = cudaSuccess;
  const Ticket ticket = queue.enqueueHostFunction([&] { seen = queue.failure(); });
  EXPECT_EQ(outcomeOf([&] { queue.wait(ticket); }).code, cudaErrorLaunchFailure);
  EXPECT_EQ(seen, cudaErrorLaunchFailure);
}

TEST_F(QueueTest, KeepsTimedWorkInTheBatchOfItsTimestamps) {
  queue.stop();
  queue.enqueue([](Device& target) { target.timestamp(); }, Start::WithWork);
  addCopy(Start::IfIdle);
  EXPECT_EQ(device.batches, 0);
}

TEST_F(QueueTest, GrowsBatchesWithTheWorkInFlight) {
  queue.stop();
  adapter.info.maxCommandsPerBatch = 100;
  std::set<Ticket> ends;
  for (int i = 0; i < 228; ++i) {
    addCopy();
    ends.insert(device.submitted);
  }
  EXPECT_EQ(ends, (std::set<Ticket>{0, 16, 32, 64, 128, 228}));
}

struct CadenceTest : testing::Test {
  /// Issues a command before each of the gaps, in microseconds, and then waits.
  std::vector<Outlook> round(std::initializer_list<int> gaps) {
    std::vector<Outlook> outlooks;
    for (const int gap : gaps) {
      outlooks.push_back(cadence.addCommand(now));
      now += std::chrono::microseconds(gap);
    }
    cadence.addWait(now);
    now += std::chrono::seconds(1);
    return outlooks;
  }

  Cadence cadence;
  Cadence::Time now;
};

TEST_F(CadenceTest, LearnsWhereALoopPausesAndForgetsIt) {
  using enum Outlook;
  EXPECT_EQ(round({1, 100, 1}), (std::vector{Unknown, Unknown, Unknown}));
  for (int i = 0; i < 2; ++i) round({1, 100, 1});
  EXPECT_EQ(round({1, 100, 1}), (std::vector{GoesOn, Pauses, GoesOn}));
  for (int i = 0; i < 16; ++i) round({1, 1, 1});
  EXPECT_EQ(round({1, 1, 1}), (std::vector{GoesOn, GoesOn, GoesOn}));
}

TEST_F(CadenceTest, OnePauseIsNoHabit) {
  for (int i = 0; i < 3; ++i) round({1});
  round({100});
  EXPECT_EQ(round({1}), std::vector{Outlook::Unknown});
}

}  // namespace
}  // namespace smelt::runtime
