#include "runtime/backend/metal/batches.h"

#include "runtime/support/failure.h"

namespace smelt::runtime::metal {
namespace {

constexpr NSUInteger scratchBytes = 16;

class RunTimestamp final : public Timestamp {
 public:
  RunTimestamp(const std::shared_ptr<Run>& run, int64_t Run::* time) : time_(run, &(*run.*time)) {}
  int64_t nanoseconds() const override { return *time_; }

 private:
  const std::shared_ptr<const int64_t> time_;
};

}  // namespace

Batches::Batches(id<MTLDevice> device, id<MTLCommandQueue> queue, Slabs& slabs)
    : queue_(queue),
      scratch_([device newBufferWithLength:scratchBytes options:bufferOptions]),
      encoders_(device, slabs) {
  require(static_cast<bool>(scratch_), cudaErrorMemoryAllocation);
}

std::unique_ptr<Timestamp> Batches::timestamp() {
  closePart();
  if (closed_.empty()) return std::make_unique<RunTimestamp>(open_.run, &Run::startNanoseconds);
  return std::make_unique<RunTimestamp>(closed_.back().run, &Run::endNanoseconds);
}

void Batches::submit(Ticket ticket) {
  if (closed_.empty() && !open_.commands) {
    // The batch holds only timestamps. An empty command buffer need not reach the GPU, or its
    // clock.
    [blitEncoder("event") fillBuffer:scratch_.get() range:NSMakeRange(0, scratchBytes) value:0];
  }
  closePart();
  closed_.back().run->ticket = ticket;
  for (const Part& part : closed_) progress_->commit(part.commands.get(), part.run);
  closed_.clear();
}

id<MTLCommandBuffer> Batches::commandsFor(std::string_view name) {
  if (!open_.commands) open_.commands = retained([queue_ commandBuffer]);
  if (!open_.commands) failLoudly(cudaErrorLaunchFailure, "Metal could not make a command buffer");
  work_.add(name);
  return open_.commands.get();
}

void Batches::closePart() {
  if (!open_.commands) return;
  encoders_.end();
  open_.run->work = work_.take();
  open_.run->kept = encoders_.takeKept();
  closed_.push_back(std::exchange(open_, Part()));
}

}  // namespace smelt::runtime::metal
