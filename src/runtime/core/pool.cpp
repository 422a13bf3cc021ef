#include "runtime/core/pool.h"

#include <cstring>
#include <utility>

namespace smelt::runtime {
namespace {

bool isReusePolicy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

}  // namespace

void* Pool::allocate(uint64_t bytes) {
  require(bytes <= context_.info().memoryBytes, cudaErrorMemoryAllocation);
  const uint64_t capacity = roundUp(bytes, Heap::alignment);
  std::unique_lock lock(mutex_);
  require(maxBytes_ == 0 || used_.current + bytes <= maxBytes_, cudaErrorMemoryAllocation);
  // The checker needs exact sizes, and pointers that stay invalid once they are freed.
  const bool isChecked = context_.memory().checked() != nullptr;
  void* pointer = isChecked ? nullptr : takeSpare(capacity);
  if (!pointer) {
    // Or a program that never synchronises would gather blocks of every size.
    const uint64_t usualBytes = std::max<uint64_t>(threshold_, 2 * used_.peak);
    lock.unlock();
    trimTo(usualBytes);
    pointer = context_.memory().allocateOnDevice(isChecked ? bytes : capacity);
    lock.lock();
    blocks_[pointer].capacity = capacity;
    reserved_.add(capacity);
  }
  blocks_[pointer].bytes = bytes;
  used_.add(bytes);
  return pointer;
}

bool Pool::free(void* pointer) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.find(pointer);
  if (block == blocks_.end()) return false;
  require(block->second.bytes != 0);
  used_.current -= std::exchange(block->second.bytes, 0);
  spares_.emplace(block->second.capacity, Spare{pointer, context_.queue().last()});
  return true;
}

void Pool::trimTo(uint64_t keptBytes) {
  const std::scoped_lock lock(mutex_);
  for (auto spare = spares_.begin(); spare != spares_.end() && reserved_.current > keptBytes;) {
    if (!context_.queue().isComplete(spare->second.lastUse)) {
      ++spare;
      continue;
    }
    context_.memory().release(spare->second.pointer, AllocationKind::Device);
    blocks_.erase(spare->second.pointer);
    reserved_.current -= spare->first;
    spare = spares_.erase(spare);
  }
}

bool Pool::isEmpty() const {
  const std::scoped_lock lock(mutex_);
  return blocks_.empty();
}

void Pool::getAttribute(cudaMemPoolAttr attribute, void* value) const {
  require(value != nullptr);
  const std::scoped_lock lock(mutex_);
  if (isReusePolicy(attribute)) {
    const int isAllowed = reusePolicies_.contains(attribute) ? reusePolicies_.at(attribute) : 1;
    std::memcpy(value, &isAllowed, sizeof isAllowed);
  } else {
    const uint64_t bytes = number(attribute);
    std::memcpy(value, &bytes, sizeof bytes);
  }
}

void Pool::setAttribute(cudaMemPoolAttr attribute, const void* value) {
  require(value != nullptr);
  const std::scoped_lock lock(mutex_);
  if (isReusePolicy(attribute)) {
    std::memcpy(&reusePolicies_[attribute], value, sizeof(int));
    return;
  }
  uint64_t bytes = 0;
  std::memcpy(&bytes, value, sizeof bytes);
  if (attribute == cudaMemPoolAttrReleaseThreshold) {
    threshold_ = bytes;
    return;
  }
  // A peak can only be reset.
  require(attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh);
  require(bytes == 0);
  Gauge& gauge = attribute == cudaMemPoolAttrUsedMemHigh ? used_ : reserved_;
  gauge.peak = gauge.current;
}

void* Pool::takeSpare(uint64_t capacity) {
  const auto spare = spares_.lower_bound(capacity);
  if (spare == spares_.end() || spare->first > capacity + capacity / 2) return nullptr;
  return spares_.extract(spare).mapped().pointer;
}

uint64_t Pool::number(cudaMemPoolAttr attribute) const {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return threshold_;
    case cudaMemPoolAttrReservedMemCurrent:
      return reserved_.current;
    case cudaMemPoolAttrReservedMemHigh:
      return reserved_.peak;
    case cudaMemPoolAttrUsedMemCurrent:
      return used_.current;
    case cudaMemPoolAttrUsedMemHigh:
      return used_.peak;
    default:
      throw Failure(cudaErrorInvalidValue);
  }
}

}  // namespace smelt::runtime
