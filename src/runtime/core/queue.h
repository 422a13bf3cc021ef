#pragma once

#include <driver_types.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "runtime/backend/backend.h"
#include "runtime/core/batch_meter.h"
#include "runtime/core/cadence.h"
#include "runtime/core/overlap.h"

namespace smelt::runtime {

/// Records one command. It is kept until that is complete, so it owns what the command uses.
using Command = std::function<void(Device&)>;

/// Runs even if the device has failed. It must not throw.
using HostFunction = std::function<void()>;

/// When a command is submitted. A batch costs as much as several small commands, so those wait for
/// company: until the program waits or is likely to pause, or for a tenth of a millisecond or so.
enum class Start : uint8_t {
  WithWork,  ///< A timestamp. The cost of a new batch is kept out of the work that it times.
  Lazily,
  IfIdle,  ///< Unless the program is known to go on at once.
  Now,
};

/// Starts the work of all streams in the order in which it was issued, which satisfies every
/// dependency that CUDA can express. Gathers commands into batches, and remembers the device's
/// first failure, which all later calls throw.
class Queue {
 public:
  Queue(Device& device, const DeviceInfo& info, Statistics* statistics = nullptr,
        Trace* trace = nullptr)
      : device_(device), info_(info), meter_(device, info, statistics, trace) {}
  ~Queue();

  Ticket enqueue(Command command, Start start, Load load = {});
  /// Later work is held back until the function, which runs on another thread, has returned.
  Ticket enqueueHostFunction(HostFunction function);
  /// The next command waits for all before it, whichever stream it is in.
  void separate() { overlap_.separate(); }

  Ticket last() const { return last_; }
  /// Also submits the ticket's batch, so that polling ends.
  bool isComplete(Ticket ticket);
  void wait(Ticket ticket);
  /// Waits for everything, and releases what the commands own.
  void finish();
  /// Calls `action` while the device runs nothing, even if it has failed.
  void whilePaused(const std::function<void()>& action);

  cudaError_t failure() const { return failure_; }
  void check() const;
  void fail(cudaError_t code);

  /// Whether the caller is inside a host function.
  static bool isInHostFunction();

  /// Ends the queue's own thread. Nothing that is still held or open will run.
  void stop();

 private:
  struct Entry {
    Ticket ticket = 0;
    Command command;
    Load load;
    bool overlaps = false;
    HostFunction function;
  };

  template <class Action>
  auto guarded(const Action& action);
  void unattended(const std::function<void()>& action);
  bool isHeld(Ticket ticket) const { return !held_.empty() && held_.front().ticket <= ticket; }
  uint64_t commandsInFlight();
  bool isWorthSubmitting(Start start, Outlook outlook);
  void noteWaitFor(Ticket ticket);
  void submitUnattended(bool isProgramQuiet);
  void record(Entry entry);
  void submit();
  void retire();
  void await(Ticket ticket);
  void wakeWorker();
  void work();
  void runHostFunction(std::unique_lock<std::mutex>& lock);

  Device& device_;
  const DeviceInfo& info_;
  std::atomic<Ticket> last_ = 0;
  std::atomic<cudaError_t> failure_ = cudaSuccess;

  std::mutex mutex_;
  std::deque<Entry> held_;  ///< A host function, and all that came after it.
  std::deque<Entry> recorded_;
  std::deque<Ticket> batchesInFlight_;
  BatchMeter meter_;
  Cadence cadence_;
  Overlap overlap_;
  uint32_t openCommands_ = 0;
  bool isOpenBatchTimed_ = false;
  std::chrono::steady_clock::time_point openedAt_;
  Ticket submitted_ = 0;
  Ticket completed_ = 0;
  std::condition_variable released_;

  std::thread worker_;  ///< Submits open batches, and runs host functions.
  std::condition_variable workArrived_;
  bool workerSleeps_ = false;
  bool stopping_ = false;
};

}  // namespace smelt::runtime
