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

bool Batches::lend(const NativeCommand& command) {
  // If the borrower commits, all earlier work must be ahead of it, and `work` be in place.
  commitClosedParts();
  id<MTLCommandBuffer> commands = commandsFor(command.name);
  encoders_.end();
  open_.run->work = work_.text();
  Owned next(static_cast<id<MTLCommandBuffer>>(command.encode(commands)));
  if (!next || next.get() == commands) return false;
  progress_->expect(std::exchange(open_, Part()).run);
  openPart(std::move(next));
  return true;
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
  commitClosedParts();
}

id<MTLCommandBuffer> Batches::commandsFor(std::string_view name) {
  if (!open_.commands) openPart(retained([queue_ commandBuffer]));
  work_.add(name);
  return open_.commands.get();
}

void Batches::openPart(Owned<id<MTLCommandBuffer>> commands) {
  if (!commands) failLoudly(cudaErrorLaunchFailure, "Metal could not make a command buffer");
  progress_->watch(commands.get(), open_.run);
  open_.commands = std::move(commands);
}

void Batches::closePart() {
  if (!open_.commands) return;
  encoders_.end();
  open_.run->work = work_.take();
  open_.run->kept = encoders_.takeKept();
  closed_.push_back(std::exchange(open_, Part()));
}

void Batches::commitClosedParts() {
  for (const Part& part : closed_) {
    progress_->expect(part.run);
    [part.commands.get() commit];
  }
  closed_.clear();
}

}  // namespace smelt::runtime::metal
