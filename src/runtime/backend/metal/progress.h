#pragma once

#include <driver_types.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "runtime/backend/backend.h"
#include "runtime/backend/metal/objects.h"

namespace smelt::runtime::metal {

/// What becomes of one command buffer.
struct Run {
  std::string work;                               ///< What is in it, for a message.
  Ticket ticket = 0;                              ///< Set for the last of a batch.
  std::vector<std::shared_ptr<const void>> kept;  ///< Until it is done.
  bool isDone = false;
  int64_t startNanoseconds = 0;
  int64_t endNanoseconds = 0;
};

/// Follows command buffers by their completion handlers. An event would be quicker, but a command
/// buffer that the system kills may never signal one.
class Progress : public std::enable_shared_from_this<Progress> {
 public:
  /// Call before anyone can commit the command buffer.
  void watch(id<MTLCommandBuffer> commands, const std::shared_ptr<Run>& run);
  /// Call in the order of the commits, before or after each.
  void expect(const std::shared_ptr<Run>& run);

  // Once a command buffer has failed, these wait for the others and then fail loudly.
  Ticket completed();
  void wait(Ticket ticket);

  void waitUntilIdle();

 private:
  void finish(id<MTLCommandBuffer> commands, Run& run);
  void advance();

  std::atomic<Ticket> completed_ = 0;
  std::atomic<cudaError_t> failure_ = cudaSuccess;
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::deque<std::shared_ptr<Run>> running_;
  int64_t lastEndNanoseconds_ = 0;
  std::string message_;
};

}  // namespace smelt::runtime::metal
