#include "runtime/backend/cpu/thread_pool.h"

#include <algorithm>
#include <cfenv>
#include <thread>

#include "runtime/support/arithmetic.h"
#include "runtime/support/platform.h"

namespace smelt::runtime::cpu {
namespace {

using namespace std::chrono_literals;

/// A kernel keeps a warp's local memory on the stack, and CUDA allows each thread 512 KiB.
constexpr size_t stackBytes = 64 * mebibyte;

/// Each chunk is this fraction of a thread's fair share of what is left, so threads end together.
constexpr uint64_t chunksPerShare = 4;

/// Waking a thread takes longer than many kernels do, so threads poll for a while before they
/// sleep. They yield, since the host's thread may need this very core.
bool poll(std::chrono::microseconds time, const auto& isReady) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (!isReady()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

/// The lock is held for far less time than it takes to sleep on it.
std::unique_lock<std::mutex> lockEagerly(std::mutex& mutex) {
  for (int attempt = 0; attempt < 200; ++attempt) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
    platform::relax();
  }
  return std::unique_lock(mutex);
}

}  // namespace

ThreadPool::ThreadPool(uint32_t threads) : threadCount_(threads) {
  threads_.reserve(threads);  // Nothing may throw once a thread runs.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  pthread_attr_setguardsize(&attributes, mebibyte);
  const auto start = [](void* pool) -> void* {
    static_cast<ThreadPool*>(pool)->work();
    return nullptr;
  };
  pthread_t thread{};
  while (threads_.size() < threads && pthread_create(&thread, &attributes, start, this) == 0) {
    threads_.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  if (threads_.size() < threads) {
    stop();
    failLoudly(cudaErrorInitializationError,
               "cannot start " + std::to_string(threads) + " threads; lower SMELT_CPU_THREADS");
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  workArrived_.notify_all();
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
}

void ThreadPool::push(Task task) {
  const auto lock = lockEagerly(mutex_);
  tasks_.push_back(std::move(task));
  if (tasks_.size() == 1) beginFront();
}

Ticket ThreadPool::completed() const {
  const Ticket ticket = completed_;
  if (hasFailed()) throw Failure(failure_);
  return ticket;
}

void ThreadPool::wait(Ticket ticket) {
  const auto isOver = [&] { return completed_ >= ticket || hasFailed(); };
  if (!poll(50us, isOver)) {
    std::unique_lock lock(mutex_);
    while (!isOver()) {
      earliestAwaited_ = std::min(earliestAwaited_, ticket);
      batchFinished_.wait(lock);
    }
  }
  completed();
}

void ThreadPool::work() {
  std::fesetenv(FE_DFL_ENV);  // The program may have set flush-to-zero or a rounding mode.
  const auto isNeeded = [this] { return hasUnclaimedItems() || stopping_; };
  while (!stopping_) {
    const bool wasNeeded = poll(200us, isNeeded);
    auto lock = lockEagerly(mutex_);
    // Losing the race for a small task is no reason to sleep: the next may follow at once.
    if (!wasNeeded) workArrived_.wait(lock, isNeeded);
    while (hasUnclaimedItems() && !stopping_) {
      const Task& task = tasks_.front();
      ++busy_;
      lock.unlock();
      runChunks(task);
      lock = lockEagerly(mutex_);
      if (--busy_ == 0) finishFront();
    }
  }
}

void ThreadPool::runChunks(const Task& task) {
  uint64_t left = unclaimed_;
  while (left > 0) {
    const uint64_t size =
        task.oneAtATime ? 1 : divideRoundingUp(left, threadCount_ * chunksPerShare);
    if (!unclaimed_.compare_exchange_weak(left, left - size)) continue;
    try {
      if (thrown_ == cudaSuccess) task.run(task.items - left, task.items - left + size);
    } catch (...) {
      thrown_ = currentFailure();
    }
    if (thrown_ != cudaSuccess) unclaimed_ = 0;
    left = unclaimed_;
  }
}

void ThreadPool::beginFront() {
  unclaimed_ = tasks_.front().items;
  if (tasks_.front().items > 1) {
    workArrived_.notify_all();
  } else {
    workArrived_.notify_one();
  }
}

void ThreadPool::finishFront() {
  if (thrown_ != cudaSuccess) {
    tasks_.clear();
    failure_ = thrown_.load();
    batchFinished_.notify_all();
    return;
  }
  const Ticket ticket = tasks_.front().completes;
  tasks_.pop_front();
  if (!tasks_.empty()) beginFront();
  if (ticket == 0) return;
  completed_ = ticket;
  if (ticket >= earliestAwaited_) {
    earliestAwaited_ = UINT64_MAX;
    batchFinished_.notify_all();
  }
}

}  // namespace smelt::runtime::cpu
