#pragma once

#include <atomic>
#include <mutex>

#include "runtime/core/heap.h"
#include "runtime/core/queue.h"
#include "runtime/support/arithmetic.h"

namespace smelt::runtime {

/// The buffer through which kernels print and fail.
class DeviceLog {
 public:
  DeviceLog(Heap& heap, Queue& queue) : heap_(heap), queue_(queue) {}

  uint64_t capacity() const { return capacity_; }
  /// Refused once a kernel has used the log, as in CUDA.
  void setCapacity(uint64_t bytes);

  /// For a kernel that is about to be launched. Makes room if little is left.
  uint64_t address();

  /// Prints what kernels have written, and passes their fault to the queue. Waits for the device
  /// only if there is something.
  void drain();

 private:
  void takeRecords();

  Heap& heap_;
  Queue& queue_;
  std::mutex mutex_;
  Block block_;
  std::atomic<volatile image::LogHeader*> header_ = nullptr;
  std::atomic<uint64_t> capacity_ = 8 * mebibyte;
  std::atomic<bool> hasPrinted_ = false;
};

}  // namespace smelt::runtime
