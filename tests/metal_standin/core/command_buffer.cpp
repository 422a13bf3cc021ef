#include "core/command_buffer.h"

#include <chrono>

#include "core/gpu.h"
#include "core/settings.h"
#include "core/trace.h"

namespace standin {
namespace {

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

CommandBuffer::CommandBuffer(std::shared_ptr<Queue> queue, bool retainsReferences)
    : queue_(std::move(queue)), retainsReferences_(retainsReferences) {
  queue_->takeSlot();
}

CommandBuffer::~CommandBuffer() {
  if (status_ == Status::Encoding) queue_->freeSlot(false);
}

void CommandBuffer::useResidencySet(std::shared_ptr<ResidencySet> set) {
  requireUncommitted("use a residency set");
  attach(sets_, std::move(set));
}

void CommandBuffer::commit(const std::string& label, std::function<void()> handlers) {
  requireUncommitted("commit");
  require(!hasOpenEncoder_, "a command buffer was committed with an encoder still open");
  sets_.merge(queue_->residencySets());
  Buffers resident = buffersOfSets();
  for (const auto& buffer : resident) residentAtCommit_.insert(buffer->gpuAddress());
  for (const auto& buffer : named_) resident.insert(stillAlive(buffer));
  requireFitInWorkingSet(resident);
  resident.clear();

  if (isTracing()) trace(join(description_, "commit '", label, "'\n"));
  handlers_ = std::move(handlers);
  setStatus(Status::Committed);
  queue_->commitSlot();
  gpu::submit(shared_from_this());
}

void CommandBuffer::waitUntilCompleted() {
  std::unique_lock lock(mutex_);
  require(status_ != Status::Encoding, "waiting for an uncommitted command buffer would hang");
  if (handlersHaveRun_) return;
  require(!gpu::isCurrentThread(), "a completion handler that waits for the GPU would hang");
  if (status_ == Status::Committed) gpu::hurry();
  handled_.wait(lock, [&] { return handlersHaveRun_; });
}

void CommandBuffer::requireUncommitted(const char* action) const {
  require(status() == Status::Encoding, "cannot ", action, ": the command buffer is committed");
}

CommandBuffer::Status CommandBuffer::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

CommandBuffer::Outcome CommandBuffer::outcome() const {
  return status() == Status::Finished ? outcome_ : Outcome{};
}

void CommandBuffer::openEncoder() {
  requireUncommitted("make an encoder");
  require(!hasOpenEncoder_, "a command buffer can have only one open encoder");
  hasOpenEncoder_ = true;
}

size_t CommandBuffer::add(Step step) {
  steps_.push_back(std::move(step));
  return steps_.size() - 1;
}

void CommandBuffer::addClaims(size_t step, const Claims& claims) {
  steps_[step].claims.insert(steps_[step].claims.end(), claims.begin(), claims.end());
}

void CommandBuffer::retain(std::shared_ptr<const void> object) {
  if (retainsReferences_) own(std::move(object));
}

void CommandBuffer::use(const std::shared_ptr<Buffer>& buffer) {
  named_.insert(buffer);
  retain(buffer);
}

void CommandBuffer::run(const Step& step) {
  if (!step.work || outcome_.fault) return;
  if (outcome_.startTime == 0) {
    outcome_.startTime = now();
    setStatus(Status::Running);
  }
  outcome_.fault = step.work(*this);
  outcome_.endTime = now();
}

void CommandBuffer::finish() {
  if (outcome_.startTime == 0) outcome_.startTime = outcome_.endTime = now();
  steps_.clear();
  retained_.clear();
  sets_.clear();
  setStatus(Status::Finished);
  handlers_();
  handlers_ = nullptr;
  queue_->freeSlot(true);
  const std::lock_guard lock(mutex_);
  handlersHaveRun_ = true;
  handled_.notify_all();
}

Buffers CommandBuffer::residentBuffers() const {
  Buffers buffers = buffersOfSets();
  std::erase_if(buffers, [&](const auto& buffer) {
    return !residentAtCommit_.contains(buffer->gpuAddress());
  });
  return buffers;
}

std::optional<Fault> CommandBuffer::chargeWatchdog(uint64_t threads) {
  const uint64_t limit = settings().watchdogThreads;
  if (threads > limit - threadsRun_) {
    return Fault{Fault::Kind::Watchdog,
                 join("the watchdog ended a command buffer of more than ", limit, " threads")};
  }
  threadsRun_ += threads;
  return std::nullopt;
}

Buffers CommandBuffer::buffersOfSets() const {
  Buffers buffers;
  for (const auto& set : sets_) buffers.merge(set->committed());
  return buffers;
}

void CommandBuffer::setStatus(Status status) {
  const std::lock_guard lock(mutex_);
  status_ = status;
}

}  // namespace standin
