#include "runtime/core/pools.h"

#include <algorithm>

#include "runtime/checker/allocations.h"

namespace smelt::runtime {
namespace {

void tellChecker(Context& context, const void* pointer, bool isFreed) {
  if (auto* checked = context.memory().checked())
    checked->setFreed(context.queue(), pointer, isFreed);
}

}  // namespace

void checkPoolProperties(const cudaMemPoolProps& properties) {
  require(properties.allocType == cudaMemAllocationTypePinned);
  require(properties.location.type != cudaMemLocationTypeInvalid);
  if (properties.location.type != cudaMemLocationTypeDevice) {
    failLoudly(cudaErrorNotSupported, "pools of host memory are not supported");
  }
  require(properties.location.id == 0);
  if (properties.handleTypes != cudaMemHandleTypeNone) {
    failLoudly(cudaErrorNotSupported, "pools that processes share are not supported");
  }
}

Pools::Pools(Context& context)
    : context_(context),
      graphPool_(std::make_shared<Pool>(context)),
      default_(create(0)),
      current_(default_) {}

cudaMemPool_t Pools::create(uint64_t maxBytes) {
  const std::scoped_lock lock(mutex_);
  return handles_.add(pools_.emplace_back(std::make_shared<Pool>(context_, maxBytes)));
}

void Pools::destroy(cudaMemPool_t handle) {
  require(handle != default_);
  const uint64_t nothing = 0;
  find(handle)->setAttribute(cudaMemPoolAttrReleaseThreshold, &nothing);
  handles_.remove(handle);
  current_.compare_exchange_strong(handle, default_);
  trimToThresholds();
}

void Pools::setCurrent(cudaMemPool_t handle) {
  find(handle);
  current_ = handle;
}

void* Pools::allocate(Pool& pool, uint64_t bytes) {
  if (bytes == 0) return nullptr;
  try {
    return pool.allocate(bytes);
  } catch (const Failure&) {
    context_.finish();
    trimAll();
    return pool.allocate(bytes);
  }
}

bool Pools::release(void* pointer) {
  const std::scoped_lock lock(mutex_);
  if (findGraphAllocation(pointer)) {
    require(live_.erase(pointer) == 1);
  } else if (!graphPool_->free(pointer) &&
             std::ranges::none_of(pools_, [&](const auto& pool) { return pool->free(pointer); })) {
    return false;
  }
  context_.queue().separate();  // Any stream may have the block next.
  tellChecker(context_, pointer, /*isFreed=*/true);
  return true;
}

void Pools::trimToThresholds() {
  const std::scoped_lock lock(mutex_);
  graphPool_->trimTo(0);
  for (const auto& pool : pools_) pool->trimToThreshold();
  std::erase_if(pools_, [](const auto& pool) { return pool.use_count() == 1 && pool->isEmpty(); });
}

void Pools::trimAll() {
  const std::scoped_lock lock(mutex_);
  graphPool_->trimTo(0);
  for (const auto& pool : pools_) pool->trimTo(0);
}

std::shared_ptr<GraphAllocation> Pools::allocateForGraph(uint64_t bytes) {
  require(bytes > 0);
  auto allocation =
      std::make_shared<GraphAllocation>(graphPool_, allocate(*graphPool_, bytes), bytes);
  const std::scoped_lock lock(mutex_);
  std::erase_if(graphAllocations_, [](const auto& entry) { return entry.second.expired(); });
  graphAllocations_[allocation->pointer()] = allocation;
  return allocation;
}

std::shared_ptr<GraphAllocation> Pools::findGraphAllocation(void* pointer) {
  const std::scoped_lock lock(mutex_);
  const auto found = graphAllocations_.find(pointer);
  return found == graphAllocations_.end() ? nullptr : found->second.lock();
}

bool Pools::isLive(const GraphAllocation& allocation) const {
  const std::scoped_lock lock(mutex_);
  return live_.contains(allocation.pointer());
}

void Pools::setLive(const std::shared_ptr<GraphAllocation>& allocation, bool isLive) {
  const std::scoped_lock lock(mutex_);
  tellChecker(context_, allocation->pointer(), /*isFreed=*/!isLive);
  context_.queue().separate();
  if (isLive) {
    live_[allocation->pointer()] = allocation;
  } else {
    live_.erase(allocation->pointer());
  }
}

}  // namespace smelt::runtime
