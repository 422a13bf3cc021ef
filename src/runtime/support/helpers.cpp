#include "runtime/support/helpers.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace smelt::runtime {
namespace {

/// Threads that sleep between jobs. Starting one takes as long as copying some megabytes.
class Helpers {
 public:
  void run(uint32_t count, const std::function<void()>& work) {
    const std::unique_lock turn(turn_, std::try_to_lock);
    if (!turn) {
      work();
      return;
    }
    hire(count);
    offer(&work, count);
    for (uint32_t woken = 0; woken < count; ++woken) offered_.notify_one();
    attempt(work);
    offer(nullptr, 0);
    // They are in their last piece, which takes less time than waking this thread would.
    while (busy_ > 0) std::this_thread::yield();
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

 private:
  void hire(uint32_t count) {
    try {
      for (; threads_ < count; ++threads_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      return;  // Fewer threads do the same work.
    }
  }

  void offer(const std::function<void()>* work, uint32_t places) {
    const std::scoped_lock lock(mutex_);
    work_ = work;
    places_ = places;
  }

  const std::function<void()>& accept() {
    std::unique_lock lock(mutex_);
    offered_.wait(lock, [&] { return places_ > 0; });
    --places_;
    ++busy_;
    return *work_;
  }

  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
  }

  [[noreturn]] void serve() {
    for (;; --busy_) attempt(accept());
  }

  std::mutex turn_;  ///< They have one job at a time.
  uint32_t threads_ = 0;
  std::mutex mutex_;
  std::condition_variable offered_;
  const std::function<void()>* work_ = nullptr;
  uint32_t places_ = 0;
  std::atomic<uint32_t> busy_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

void runWithHelpers(uint32_t count, const std::function<void()>& work) {
  if (count == 0) {
    work();
    return;
  }
  static auto* helpers = new Helpers;  // Never destroyed, since its threads never end.
  helpers->run(count, work);
}

}  // namespace smelt::runtime
