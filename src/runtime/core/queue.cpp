#include "runtime/core/queue.h"

#include <algorithm>
#include <utility>

#include "runtime/support/failure.h"
#include "runtime/support/platform.h"

namespace smelt::runtime {
namespace {

using namespace std::chrono_literals;

/// The worker looks for an open batch this often. Waking it for each would cost more than a launch,
/// so it sleeps for good only after many looks in which nothing was issued.
constexpr auto tick = 50us;
constexpr int ticksBeforeSleep = 50;

/// An idle device is not kept waiting for more commands than this.
constexpr uint32_t commandsWorthABatch = 16;

/// A program that gets this far ahead of a host function waits for it, as CUDA's do.
constexpr size_t maxHeldEntries = 8192;

thread_local bool inHostFunction = false;

}  // namespace

Queue::~Queue() { stop(); }

void Queue::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  workArrived_.notify_one();
  if (worker_.joinable()) worker_.join();
}

/// Nothing is known of a device's state once a call to it has thrown.
template <class Action>
auto Queue::guarded(const Action& action) {
  check();
  try {
    return action();
  } catch (...) {
    fail(currentFailure());
    throw Failure(failure_);
  }
}

/// For the worker, which has no caller to tell.
void Queue::unattended(const std::function<void()>& action) {
  try {
    check();
    action();
  } catch (...) {
    fail(currentFailure());
  }
}

Ticket Queue::enqueue(Command command, Start start, Load load) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return held_.size() < maxHeldEntries; });
  return guarded([&] {
    Entry entry{.ticket = ++last_, .command = std::move(command), .load = std::move(load)};
    entry.overlaps = overlap_.admits(entry.load.stream) && !meter_.isTracing();
    const Outlook outlook = cadence_.addCommand(std::chrono::steady_clock::now());
    if (!held_.empty()) {
      held_.push_back(std::move(entry));
      return last();
    }
    isOpenBatchTimed_ |= start == Start::WithWork;
    record(std::move(entry));
    if (isWorthSubmitting(start, outlook)) submit();
    if (openCommands_ > 0) wakeWorker();
    return last();
  });
}

Ticket Queue::enqueueHostFunction(HostFunction function) {
  std::unique_lock lock(mutex_);
  require(!stopping_, cudaErrorCudartUnloading);
  released_.wait(lock, [&] { return held_.size() < maxHeldEntries; });
  return guarded([&] {
    submit();
    held_.push_back({.ticket = ++last_, .function = std::move(function)});
    wakeWorker();
    workArrived_.notify_one();
    return last();
  });
}

bool Queue::isComplete(Ticket ticket) {
  const std::scoped_lock lock(mutex_);
  return guarded([&] {
    noteWaitFor(ticket);
    if (ticket <= completed_) return true;
    if (isHeld(ticket)) return false;
    if (ticket > submitted_) submit();
    retire();
    return ticket <= completed_;
  });
}

void Queue::wait(Ticket ticket) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return !isHeld(ticket); });
  guarded([&] {
    noteWaitFor(ticket);
    if (ticket <= completed_) return;
    if (ticket > submitted_) submit();
    // A device completes whole batches. Vulkan's validation layers lose track of a wait for a
    // value that no batch signals.
    const auto batch = std::ranges::lower_bound(batchesInFlight_, ticket);
    const Ticket end = batch != batchesInFlight_.end() ? *batch : ticket;
    // Earlier batches are retired while the device is busy, and the last after the next has begun.
    for (Ticket next = 0; next != end;) {
      next = batchesInFlight_.empty() ? end : std::min(end, batchesInFlight_.front());
      lock.unlock();
      await(next);
      if (next == end && !meter_.isTracing()) return;
      lock.lock();
      retire();
    }
  });
}

void Queue::finish() {
  wait(last());
  const std::scoped_lock lock(mutex_);
  guarded([&] { retire(); });
}

void Queue::whilePaused(const std::function<void()>& action) {
  const std::scoped_lock lock(mutex_);
  try {
    await(submitted_);
  } catch (...) {
    fail(currentFailure());
  }
  action();
}

void Queue::check() const { require(failure_ == cudaSuccess, failure_); }

void Queue::fail(cudaError_t code) {
  cudaError_t none = cudaSuccess;
  failure_.compare_exchange_strong(none, code);
}

bool Queue::isInHostFunction() { return inHostFunction; }

uint64_t Queue::commandsInFlight() {
  return submitted_ <= completed_ ? 0 : submitted_ - device_.completed();
}

bool Queue::isWorthSubmitting(Start start, Outlook outlook) {
  if (start == Start::Now) return true;
  if (start == Start::WithWork) return false;
  // The device takes longer over a command than the host does, so it stays busy while a batch
  // gathers that is as large as what it has.
  if (openCommands_ >= commandsWorthABatch) return openCommands_ >= commandsInFlight();
  const bool isUrgent = start == Start::IfIdle && outlook != Outlook::GoesOn && !isOpenBatchTimed_;
  return (isUrgent || outlook == Outlook::Pauses) && commandsInFlight() == 0;
}

void Queue::noteWaitFor(Ticket ticket) {
  if (ticket == last_) cadence_.addWait(std::chrono::steady_clock::now());
}

void Queue::record(Entry entry) {
  if (meter_.isTooFullFor(entry.load)) submit();
  meter_.add(entry.load);
  if (entry.overlaps) device_.allowOverlap();
  entry.command(device_);
  meter_.mark(entry.load);
  recorded_.push_back(std::move(entry));
  if (openCommands_ == 0) openedAt_ = std::chrono::steady_clock::now();
  if (++openCommands_ >= info_.maxCommandsPerBatch) submit();
}

void Queue::submit() {
  if (openCommands_ == 0) return;
  openCommands_ = 0;
  isOpenBatchTimed_ = false;
  meter_.close(recorded_.back().ticket);
  device_.submit(recorded_.back().ticket);
  submitted_ = recorded_.back().ticket;
  batchesInFlight_.push_back(submitted_);
  // Here, rather than after a wait, the device works meanwhile.
  retire();
  if (batchesInFlight_.size() > info_.maxBatchesInFlight) {
    await(batchesInFlight_[batchesInFlight_.size() / 4]);
    retire();
  }
}

void Queue::retire() {
  completed_ = std::max(completed_, device_.completed());
  meter_.retire(completed_);
  while (!recorded_.empty() && recorded_.front().ticket <= completed_) recorded_.pop_front();
  while (!batchesInFlight_.empty() && batchesInFlight_.front() <= completed_) {
    batchesInFlight_.pop_front();
  }
}

void Queue::await(Ticket ticket) {
  const auto start = std::chrono::steady_clock::now();
  while (device_.completed() < ticket) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited >= info_.pollTime) {
      device_.wait(ticket);
      return;
    }
    if (waited < tick) {
      platform::relax();
    } else {
      std::this_thread::yield();
    }
  }
}

void Queue::wakeWorker() {
  if (!worker_.joinable() && !stopping_) worker_ = std::thread([this] { work(); });
  if (std::exchange(workerSleeps_, false)) workArrived_.notify_one();
}

void Queue::work() {
  std::unique_lock lock(mutex_);
  for (int quietTicks = 0; !stopping_;) {
    if (!held_.empty()) {
      runHostFunction(lock);
      continue;
    }
    if (quietTicks >= ticksBeforeSleep) {
      workerSleeps_ = true;
      workArrived_.wait(lock, [&] { return !workerSleeps_ || stopping_; });
      quietTicks = 0;
      continue;
    }
    const Ticket seen = last_;
    workArrived_.wait_for(lock, tick);
    quietTicks = seen == last_ ? quietTicks + 1 : 0;
    unattended([&] { submitUnattended(quietTicks > 0); });
  }
}

/// A batch that is still growing is left open while the device has another to go on with.
void Queue::submitUnattended(bool isProgramQuiet) {
  if (openCommands_ == 0 || std::chrono::steady_clock::now() - openedAt_ < tick / 2) return;
  retire();
  if (isProgramQuiet || batchesInFlight_.size() <= 1) submit();
}

void Queue::runHostFunction(std::unique_lock<std::mutex>& lock) {
  const HostFunction function = std::move(held_.front().function);
  const Ticket before = submitted_;
  lock.unlock();
  unattended([&] { await(before); });
  inHostFunction = true;
  function();
  inHostFunction = false;
  lock.lock();

  completed_ = held_.front().ticket;
  for (held_.pop_front(); !held_.empty() && held_.front().command;) {
    Entry entry = std::move(held_.front());
    held_.pop_front();
    unattended([&] { record(std::move(entry)); });
  }
  unattended([&] {
    submit();
    retire();
  });
  released_.notify_all();
}

}  // namespace smelt::runtime
