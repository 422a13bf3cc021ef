#pragma once

#include "runtime/core/graphs/executable.h"

namespace smelt::runtime {

/// The graphs, executables and user objects that the program owns.
class Graphs {
 public:
  explicit Graphs(Context&) {}

  cudaGraph_t adopt(const std::shared_ptr<Graph>& graph) {
    const std::scoped_lock lock(mutex_);
    graphs_.insert(graph);
    return graph->handle();
  }

  /// Throws for a child graph, which its node owns.
  void destroy(Graph& graph) {
    const std::scoped_lock lock(mutex_);
    require(graphs_.erase(graph.shared_from_this()) == 1);
  }

  void retain(UserObject& object, unsigned count) {
    const std::scoped_lock lock(mutex_);
    userObjects_.retain(object, count);
  }

  void release(UserObject& object, unsigned count) {
    const std::scoped_lock lock(mutex_);
    userObjects_.release(object, count);
  }

  HandleTable<cudaGraphExec_t, Executable, cudaErrorInvalidValue> executables;

 private:
  std::mutex mutex_;
  std::unordered_set<std::shared_ptr<Graph>> graphs_;
  UserReferences userObjects_;
};

}  // namespace smelt::runtime
