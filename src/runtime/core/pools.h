#pragma once

#include <vector>

#include "runtime/core/pool.h"

namespace smelt::runtime {

/// The memory of an allocation node. Its address is fixed when the node is made, so the memory is
/// held for as long as a graph may use it; a launch only changes whether the program may.
class GraphAllocation {
 public:
  GraphAllocation(std::shared_ptr<Pool> pool, void* pointer, uint64_t bytes)
      : pool_(std::move(pool)), pointer_(pointer), bytes_(bytes) {}
  GraphAllocation(const GraphAllocation&) = delete;
  ~GraphAllocation() { pool_->free(pointer_); }

  void* pointer() const { return pointer_; }
  uint64_t bytes() const { return bytes_; }

 private:
  const std::shared_ptr<Pool> pool_;
  void* const pointer_;
  const uint64_t bytes_;
};

/// Throws unless this describes memory on the device that stays within the process.
void checkPoolProperties(const cudaMemPoolProps& properties);

/// A context's pools, including the one behind graphs.
class Pools {
 public:
  explicit Pools(Context& context);

  cudaMemPool_t create(uint64_t maxBytes);
  /// What is allocated from it stays valid.
  void destroy(cudaMemPool_t handle);
  std::shared_ptr<Pool> find(cudaMemPool_t handle) const { return handles_.find(handle); }
  cudaMemPool_t defaultPool() const { return default_; }
  cudaMemPool_t current() const { return current_; }
  void setCurrent(cudaMemPool_t handle);

  void* allocate(Pool& pool, uint64_t bytes);
  /// False unless the pointer is from a pool or a graph. Throws if it is already free.
  bool release(void* pointer);
  /// What synchronising does.
  void trimToThresholds();
  /// Gives back all spare memory that the device is done with.
  void trimAll();

  Pool& graphPool() { return *graphPool_; }
  std::shared_ptr<GraphAllocation> allocateForGraph(uint64_t bytes);
  /// Null unless an allocation node made the pointer.
  std::shared_ptr<GraphAllocation> findGraphAllocation(void* pointer);
  /// Whether a launch has allocated it, and nothing has freed it since.
  bool isLive(const GraphAllocation& allocation) const;
  void setLive(const std::shared_ptr<GraphAllocation>& allocation, bool isLive);

 private:
  Context& context_;
  const std::shared_ptr<Pool> graphPool_;
  HandleTable<cudaMemPool_t, Pool, cudaErrorInvalidValue> handles_;
  mutable std::recursive_mutex mutex_;
  std::vector<std::shared_ptr<Pool>> pools_;  ///< Also destroyed ones that still hold memory.
  cudaMemPool_t default_;
  std::atomic<cudaMemPool_t> current_;
  std::unordered_map<void*, std::weak_ptr<GraphAllocation>> graphAllocations_;
  std::unordered_map<void*, std::shared_ptr<GraphAllocation>> live_;
};

}  // namespace smelt::runtime
