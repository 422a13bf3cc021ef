#pragma once

#include <span>
#include <unordered_set>

#include "runtime/core/graphs/handled.h"
#include "runtime/core/graphs/user_objects.h"
#include "runtime/core/graphs/work.h"
#include "runtime/core/hints.h"

namespace smelt::runtime {

using NodeHandles = std::span<const cudaGraphNode_t>;

struct Node : Handled<cudaGraphNode_t, Node> {
  Node(Graph& graph, Work work) : graph(graph), work(std::move(work)) {}

  /// Throws if the node is of another type.
  template <class Kind>
  Kind& as() {
    if (std::is_same_v<Kind, KernelWork> && std::holds_alternative<NativeWork>(work)) {
      failLoudly(cudaErrorNotSupported, "the node of " + std::get<NativeWork>(work).name() +
                                            " has no kernel parameters: the program encodes it");
    }
    require(std::holds_alternative<Kind>(work));
    return std::get<Kind>(work);
  }

  /// Null unless the node is a child graph.
  Graph* child() const;
  /// Throws if the work is of another type.
  void replace(Work other);

  Graph& graph;
  Work work;
  size_t index = 0;  ///< In the order in which the graph's nodes were made.
  std::vector<Node*> dependencies;
  std::vector<Node*> dependents;
  cudaGraphNode_t original = nullptr;  ///< What it is a clone of.
  bool isEnabled = true;
  Hints hints;
};

/// Nodes and their edges. As in CUDA, only one thread at a time may use a graph.
class Graph : public Handled<cudaGraph_t, Graph>, public std::enable_shared_from_this<Graph> {
 public:
  const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  /// Throws unless the node is one of this graph's.
  Node& node(cudaGraphNode_t handle) const;

  Node& add(Work work, NodeHandles after);
  /// Takes memory that the graph frees before this point, if some fits.
  Node& addAllocation(Pools& pools, uint64_t bytes, NodeHandles after);
  Node& addFree(Pools& pools, void* pointer, NodeHandles after);
  void remove(Node& node);

  // These change all of the edges or none.
  void connect(NodeHandles from, NodeHandles to);
  void disconnect(NodeHandles from, NodeHandles to);

  /// Such a graph may only grow, and has one executable at most: its addresses depend on its edges.
  bool hasMemoryNodes() const { return hasMemoryNodes_; }
  std::shared_ptr<Graph> clone() const;
  /// Each node after its dependencies, and otherwise in the order of making. Throws for a cycle.
  std::vector<Node*> sorted() const;
  /// The nodes, and all that they depend on.
  std::unordered_set<const Node*> ancestry(NodeHandles nodes) const;

  UserReferences userObjects;
  std::weak_ptr<const void> lastExecutable;

 private:
  using Edge = std::pair<Node*, Node*>;

  std::vector<Edge> edgesBetween(NodeHandles from, NodeHandles to, bool shouldExist) const;
  std::shared_ptr<GraphAllocation> freedBefore(NodeHandles nodes, uint64_t bytes) const;

  std::vector<std::unique_ptr<Node>> nodes_;
  bool hasMemoryNodes_ = false;
  std::unordered_set<const void*> allocated_;
  std::map<const void*, Node*> freed_;  ///< The nodes that free what no later node has taken.
};

}  // namespace smelt::runtime
