#include "runtime/core/batch_meter.h"

#include <algorithm>
#include <utility>

#include "runtime/support/steady_time.h"

namespace smelt::runtime {

BatchMeter::BatchMeter(Device& device, const DeviceInfo& info, Statistics* statistics, Trace* trace)
    : device_(device),
      limitSeconds_(std::chrono::duration<double>(info.batchTimeLimit).count()),
      statistics_(statistics),
      trace_(trace) {}

bool BatchMeter::isTooFullFor(const Load& load) const {
  if (openSeconds_ == 0) return false;
  const double seconds = load.seconds();
  return seconds > 0 && openSeconds_ + seconds > limitSeconds_;
}

void BatchMeter::add(const Load& load) {
  if (limitSeconds_ == 0 && !statistics_ && !trace_) return;
  if (!open_.start) open_.start = device_.timestamp();
  if (limitSeconds_ == 0) return;
  openSeconds_ += load.seconds();
  const auto total = std::ranges::find(open_.loads, load.pace, &Load::pace);
  if (total == open_.loads.end()) {
    open_.loads.push_back(load);
  } else {
    total->blocks += load.blocks;
    total->bytes += load.bytes;
  }
}

void BatchMeter::mark(const Load& load) {
  if (trace_) open_.marks.push_back({load, device_.timestamp()});
}

void BatchMeter::close(Ticket ticket) {
  if (!open_.start) return;
  open_.ticket = ticket;
  open_.end = device_.timestamp();
  open_.submittedAt = steadyNanoseconds();
  inFlight_.push_back(std::exchange(open_, Batch()));
  openSeconds_ = 0;
}

void BatchMeter::retire(Ticket completed) {
  for (; !inFlight_.empty() && inFlight_.front().ticket <= completed; inFlight_.pop_front()) {
    learnFrom(inFlight_.front());
    if (trace_) trace(inFlight_.front());
  }
}

void BatchMeter::learnFrom(const Batch& batch) {
  const int64_t start = batch.start->nanoseconds();
  const int64_t end = batch.end->nanoseconds();
  if (statistics_) statistics_->addBatch(start, end);
  if (end <= start) return;  // A clock that stands still must not make every kernel look free.
  const double seconds = static_cast<double>(end - start) * 1e-9;
  double overrun = seconds;
  for (const Load& load : batch.loads) overrun -= load.seconds();
  for (const Load& load : batch.loads) {
    if (load.pace) load.pace->learn(load.blocks, seconds, std::max(overrun, 0.0));
  }
}

void BatchMeter::trace(const Batch& batch) {
  std::vector<Span> spans;
  int64_t start = batch.start->nanoseconds();
  for (const Mark& mark : batch.marks) {
    const int64_t end = mark.end->nanoseconds();
    if (mark.load.activity) spans.push_back({mark.load.activity, mark.load.bytes, start, end});
    start = end;
  }
  trace_->addFromDevice(spans, batch.submittedAt, steadyNanoseconds());
}

}  // namespace smelt::runtime
