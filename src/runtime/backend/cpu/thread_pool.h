#pragma once

#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.h"
#include "runtime/support/failure.h"

namespace smelt::runtime::cpu {

/// Work whose items may run at the same time. They are handed out in order.
struct Task {
  uint64_t items = 1;
  bool oneAtATime = false;
  std::function<void(uint64_t first, uint64_t end)> run;
  Ticket completes = 0;  ///< Set on the last task of a batch.
};

/// Runs tasks one after another, each spread over all threads. Once a task throws, the rest are
/// skipped, and `completed` and `wait` throw.
class ThreadPool {
 public:
  explicit ThreadPool(uint32_t threads);
  ~ThreadPool();

  void push(Task task);
  Ticket completed() const;
  void wait(Ticket ticket);

 private:
  void work();
  void runChunks(const Task& task);
  void beginFront();
  void finishFront();
  void stop();
  bool hasUnclaimedItems() const { return unclaimed_.load(std::memory_order_relaxed) > 0; }
  bool hasFailed() const { return failure_ != cudaSuccess; }

  const uint32_t threadCount_;
  std::vector<pthread_t> threads_;
  std::mutex mutex_;
  std::condition_variable workArrived_;
  std::condition_variable batchFinished_;
  std::deque<Task> tasks_;
  uint32_t busy_ = 0;  ///< Threads inside the front task.
  Ticket earliestAwaited_ = UINT64_MAX;
  std::atomic<bool> stopping_ = false;
  std::atomic<cudaError_t> thrown_ = cudaSuccess;
  /// The same, once no thread is in the task that threw and its memory may be released.
  std::atomic<cudaError_t> failure_ = cudaSuccess;
  std::atomic<Ticket> completed_ = 0;
  std::atomic<uint64_t> unclaimed_ = 0;  ///< The front task's last items, which no thread has yet.
};

}  // namespace smelt::runtime::cpu
