// What a node of a graph does. All that the program passed is copied, and checked, at once.
#pragma once

#include <variant>

#include "runtime/core/boxes.h"
#include "runtime/core/launch.h"
#include "runtime/core/native_work.h"
#include "runtime/core/pools.h"

namespace smelt::runtime {

class Graph;

inline LaunchShape shapeOf(dim3 grid, dim3 block, size_t sharedBytes) {
  return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, sharedBytes};
}

class KernelWork {
 public:
  KernelWork(Context& context, const void* address, const LaunchShape& shape,
             void* const* arguments);

  Function& function() const { return *function_; }
  const LaunchShape& shape() const { return shape_; }
  void** arguments() const { return arguments_->pointers.data(); }
  cudaKernelNodeParams parameters() const;

 private:
  struct Arguments {
    std::vector<std::byte> bytes;
    std::vector<void*> pointers;
  };

  const void* address_;
  std::shared_ptr<Function> function_;
  LaunchShape shape_;
  std::shared_ptr<Arguments> arguments_;
};

using HostWork = cudaHostNodeParams;

struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct NoWork {};

struct EventUse {
  EventUse(Context& context, cudaEvent_t handle)
      : handle(handle), event(context.events().find(handle)) {}

  cudaEvent_t handle;
  std::shared_ptr<Event> event;
};

struct EventWait : EventUse {
  using EventUse::EventUse;
};

struct EventRecord : EventUse {
  using EventUse::EventUse;
};

struct Allocate {
  std::shared_ptr<GraphAllocation> memory;
  uint64_t bytes = 0;
};

struct Free {
  std::shared_ptr<GraphAllocation> memory;
};

struct Work : std::variant<KernelWork, BoxCopy, BoxFill, HostWork, ChildGraph, NoWork, EventWait,
                           EventRecord, Allocate, Free, NativeWork> {
  using variant::variant;

  cudaGraphNodeType type() const;
};

/// Issues the work in a stream. A child graph's is in its own nodes.
void run(Context& context, Stream& stream, const Work& work);

/// Runs the work, or adds it to the capture that the stream is in.
void issue(Context& context, cudaStream_t stream, Work work);

}  // namespace smelt::runtime
