#include <csignal>

#include "fake_device.h"
#include "runtime/backend/cpu/fault_guard.h"
#include "runtime/backend/cpu/thread_pool.h"

namespace smelt::runtime::cpu {
namespace {

TEST(ThreadPoolTest, RunsEachItemOnceAndTasksInTurn) {
  constexpr Ticket tasks = 200;
  std::vector<Ticket> visits(1000);
  ThreadPool pool(4);
  for (Ticket ticket = 1; ticket <= tasks; ++ticket) {
    const auto visit = [&visits, ticket](uint64_t first, uint64_t end) {
      for (uint64_t item = first; item < end; ++item) visits[item] += visits[item] == ticket - 1;
    };
    pool.push({.items = visits.size(), .run = visit, .completes = ticket});
  }
  pool.wait(tasks);
  EXPECT_EQ(visits, std::vector(visits.size(), tasks));
}

TEST(ThreadPoolTest, LetsAnItemWaitForTheNextIfTheyAreTakenSingly) {
  std::atomic<uint64_t> started = 0;
  ThreadPool pool(2);
  const auto meetInPairs = [&](uint64_t first, uint64_t end) {
    EXPECT_EQ(end, first + 1);
    for (++started; started < (first | 1) + 1;) std::this_thread::yield();
  };
  pool.push({.items = 100, .oneAtATime = true, .run = meetInPairs, .completes = 1});
  pool.wait(1);
  EXPECT_EQ(started, 100U);
}

TEST(ThreadPoolTest, SkipsWhatFollowsAFailure) {
  bool ran = false;
  {
    ThreadPool pool(2);
    pool.push({.items = 9, .run = [](uint64_t, uint64_t) { throw Failure(cudaErrorAssert); }});
    pool.push({.run = [&](uint64_t, uint64_t) { ran = true; }, .completes = 1});
    EXPECT_EQ(outcomeOf([&] { pool.wait(1); }).code, cudaErrorAssert);
  }
  EXPECT_FALSE(ran);
}

void writeTo(void* address) { *static_cast<volatile int*>(address) = 1; }

TEST(FaultGuardTest, ReportsACrashAndCarriesOn) {
  int valid = 0;
  EXPECT_EQ(runGuarded(writeTo, reinterpret_cast<void*>(64)), SIGSEGV);
  EXPECT_EQ(runGuarded(writeTo, &valid), 0);
  EXPECT_EQ(valid, 1);
}

TEST(FaultGuardDeathTest, LeavesACrashInHostCodeFatal) {
  int valid = 0;
  runGuarded(writeTo, &valid);
  EXPECT_EXIT(writeTo(reinterpret_cast<void*>(64)), testing::KilledBySignal(SIGSEGV), "");
}

}  // namespace
}  // namespace smelt::runtime::cpu
