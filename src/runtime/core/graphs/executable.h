#pragma once

#include "runtime/core/graphs/graph.h"

namespace smelt::runtime {

/// A snapshot of a graph. A launch issues its nodes one by one, so a change to it never reaches an
/// earlier launch. Its nodes go by the handles of those that it was made from.
class Executable {
 public:
  Executable(Context& context, const Graph& graph, uint64_t flags);

  uint64_t flags() const { return flags_; }
  /// Builds the kernels, which would otherwise delay the first launch.
  void prepare();
  void launch(Stream& stream);

  /// Takes the work of a graph of the same shape. Changes nothing if it fails.
  cudaGraphExecUpdateResultInfo update(const Graph& graph);
  void updateChild(cudaGraphNode_t handle, const Graph& graph);
  void replace(cudaGraphNode_t handle, Work work);
  bool isEnabled(cudaGraphNode_t handle);
  void setEnabled(cudaGraphNode_t handle, bool isEnabled);

 private:
  void addSteps(const Graph& graph);
  Node& find(cudaGraphNode_t handle) const;
  Node& findSwitchable(cudaGraphNode_t handle) const;
  void checkAllocations() const;

  Context& context_;
  const std::shared_ptr<Graph> graph_;
  const uint64_t flags_;
  const bool hasMemoryNodes_;
  std::mutex mutex_;
  std::vector<Node*> steps_;  ///< With those of child graphs.
  std::unordered_map<cudaGraphNode_t, Node*> byOriginal_;
};

}  // namespace smelt::runtime
