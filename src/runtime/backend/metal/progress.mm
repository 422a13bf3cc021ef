#include "runtime/backend/metal/progress.h"

#include <algorithm>
#include <cmath>

#include "runtime/support/failure.h"

namespace smelt::runtime::metal {
namespace {

cudaError_t codeOf(NSError* error) {
  switch ([error code]) {
    case MTLCommandBufferErrorTimeout:
      return cudaErrorLaunchTimeout;
    case MTLCommandBufferErrorPageFault:
      return cudaErrorIllegalAddress;
    case MTLCommandBufferErrorOutOfMemory:
      return cudaErrorMemoryAllocation;
    default:
      // The display's watchdog has no code of its own.
      return messageOf(error).find("ImpactingInteractivity") != std::string::npos
                 ? cudaErrorLaunchTimeout
                 : cudaErrorLaunchFailure;
  }
}

}  // namespace

void Progress::watch(id<MTLCommandBuffer> commands, const std::shared_ptr<Run>& run) {
  // The device may close as soon as a handler has woken its waiter. A block copies no reference's
  // target, so both are values.
  const std::pair kept(shared_from_this(), run);
  [commands addCompletedHandler:^(id<MTLCommandBuffer> finished) {
    kept.first->finish(finished, *kept.second);
  }];
}

void Progress::expect(const std::shared_ptr<Run>& run) {
  const std::scoped_lock lock(mutex_);
  running_.push_back(run);
  advance();
}

Ticket Progress::completed() {
  if (failure_ == cudaSuccess) return completed_;
  waitUntilIdle();  // The caller may go on to free what the later command buffers use.
  failLoudly(failure_, message_);
}

void Progress::wait(Ticket ticket) {
  {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return completed_ >= ticket || failure_ != cudaSuccess; });
  }
  completed();
}

void Progress::waitUntilIdle() {
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return running_.empty(); });
}

void Progress::finish(id<MTLCommandBuffer> commands, Run& run) {
  const Pool pool;
  const std::scoped_lock lock(mutex_);
  run.isDone = true;
  run.kept.clear();
  run.startNanoseconds = std::llround([commands GPUStartTime] * 1e9);
  run.endNanoseconds = std::llround([commands GPUEndTime] * 1e9);
  if ([commands status] != MTLCommandBufferStatusCompleted && failure_ == cudaSuccess) {
    message_ = "the GPU failed while it ran " + run.work + ": " + messageOf([commands error]);
    failure_ = codeOf([commands error]);
  }
  advance();
}

/// Handlers may run in any order.
void Progress::advance() {
  for (; !running_.empty() && running_.front()->isDone; running_.pop_front()) {
    Run& oldest = *running_.front();
    // A command buffer can start early, and wait on the fence.
    oldest.startNanoseconds = std::max(oldest.startNanoseconds, lastEndNanoseconds_);
    oldest.endNanoseconds = std::max(oldest.endNanoseconds, oldest.startNanoseconds);
    lastEndNanoseconds_ = oldest.endNanoseconds;
    if (oldest.ticket != 0 && failure_ == cudaSuccess) completed_ = oldest.ticket;
  }
  advanced_.notify_all();
}

}  // namespace smelt::runtime::metal
