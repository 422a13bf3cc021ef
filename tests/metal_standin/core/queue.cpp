#include "core/queue.h"

#include "core/misuse.h"

namespace standin {

Queue::Queue(uint64_t depth) : depth_(depth) {
  require(depth != 0, "a queue must have room for a command buffer");
}

void Queue::addResidencySet(std::shared_ptr<ResidencySet> set) {
  const std::lock_guard lock(mutex_);
  attach(sets_, std::move(set));
}

void Queue::removeResidencySet(const std::shared_ptr<ResidencySet>& set) {
  const std::lock_guard lock(mutex_);
  sets_.erase(set);
}

ResidencySets Queue::residencySets() const {
  const std::lock_guard lock(mutex_);
  return sets_;
}

void Queue::takeSlot() {
  std::unique_lock lock(mutex_);
  require(taken_ < depth_ || committed_ != 0, "the queue's ", depth_,
          " command buffers are all uncommitted, so asking for another would hang");
  slotFreed_.wait(lock, [&] { return taken_ < depth_; });
  ++taken_;
}

void Queue::commitSlot() {
  const std::lock_guard lock(mutex_);
  ++committed_;
}

void Queue::freeSlot(bool wasCommitted) {
  const std::lock_guard lock(mutex_);
  --taken_;
  if (wasCommitted) --committed_;
  slotFreed_.notify_all();
}

}  // namespace standin
