#include "runtime/core/context.h"

namespace smelt::runtime {

Context::Context(const Adapter& adapter, Statistics* statistics, Trace* trace)
    : info_(adapter.info),
      statistics_(statistics),
      trace_(trace),
      device_(adapter.open()),
      memory_(*device_, info_),
      queue_(*device_, info_, statistics, trace),
      log_(memory_.exchangeHeap(), queue_),
      workspace_(memory_.deviceHeap(), queue_),
      modules_(*this),
      defaultStream_(std::make_shared<Stream>(cudaStreamDefault, nullptr)) {}

Context::~Context() {
  try {
    finish();
  } catch (const Failure&) {
    // A kernel's fault stops the queue but not the device, which may still use our memory.
    queue_.whilePaused([] {});
  }
  queue_.stop();
}

void Context::wait(Ticket ticket) {
  drainAfter([&] { queue_.wait(ticket); });
}

void Context::finish() {
  drainAfter([&] { queue_.finish(); });
}

bool Context::isComplete(Ticket ticket) {
  if (!queue_.isComplete(ticket)) return false;
  // Draining would block while later work runs.
  if (queue_.isComplete(queue_.last())) log_.drain();
  queue_.check();
  return true;
}

void Context::drainAfter(const std::function<void()>& waiting) {
  try {
    waiting();
  } catch (const Failure&) {
    log_.drain();  // What a kernel printed before it crashed is the best clue to why.
    throw;
  }
  log_.drain();
  queue_.check();
}

cudaStream_t Context::createStream(unsigned flags) {
  return streams_.add(std::make_shared<Stream>(flags, defaultStream_.get(), ++streamsCreated_));
}

void Context::destroyStream(cudaStream_t handle) {
  streams_.remove(handle);
  captures_.forget(handle);
}

std::shared_ptr<Stream> Context::stream(cudaStream_t handle) {
  captures_.checkDirectUse(handle);
  std::shared_ptr<Stream> stream = anyStream(handle);
  // Even a call that runs nothing in the default stream orders the others.
  if (stream == defaultStream_) queue_.separate();
  return stream;
}

std::shared_ptr<Stream> Context::anyStream(cudaStream_t handle) const {
  // A per-thread stream promises less order than the default stream has.
  const bool isDefault = !handle || handle == cudaStreamLegacy || handle == cudaStreamPerThread;
  return isDefault ? defaultStream_ : streams_.find(handle);
}

void Context::runOnHost(Stream& stream, std::function<void(cudaError_t)> function) {
  stream.include(queue_.enqueueHostFunction([this, function = std::move(function)] {
    log_.drain();
    function(queue_.failure());
  }));
}

void Context::record(Event& event, Stream& stream) {
  Event::Recording recording{.ticket = queue_.last()};
  if (event.isTimed()) {
    recording.time = std::make_shared<std::unique_ptr<Timestamp>>();
    recording.ticket = queue_.enqueue(
        [time = recording.time](Device& device) { *time = device.timestamp(); }, Start::WithWork);
  }
  stream.include(recording.ticket);
  event.setRecording(std::move(recording));
}

std::optional<float> Context::millisecondsBetween(const Event& start, const Event& end) {
  const Event::Recording first = start.recording();
  const Event::Recording second = end.recording();
  require(first.time && second.time, cudaErrorInvalidResourceHandle);
  if (!isComplete(std::max(first.ticket, second.ticket))) return std::nullopt;
  const int64_t nanoseconds = (*second.time)->nanoseconds() - (*first.time)->nanoseconds();
  return static_cast<float>(static_cast<double>(nanoseconds) * 1e-6);
}

}  // namespace smelt::runtime
