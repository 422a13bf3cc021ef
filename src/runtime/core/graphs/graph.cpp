#include "runtime/core/graphs/graph.h"

#include <algorithm>
#include <queue>
#include <set>

namespace smelt::runtime {
namespace {

void link(Node& from, Node& to) {
  from.dependents.push_back(&to);
  to.dependencies.push_back(&from);
}

}  // namespace

Graph* Node::child() const {
  const auto* child = std::get_if<ChildGraph>(&work);
  return child ? child->graph.get() : nullptr;
}

void Node::replace(Work other) {
  require(other.type() == work.type());
  work = std::move(other);
}

Node& Graph::node(cudaGraphNode_t handle) const {
  Node& node = Node::find(handle);
  require(&node.graph == this);
  return node;
}

Node& Graph::add(Work work, NodeHandles after) {
  std::vector<Node*> dependencies;
  for (cudaGraphNode_t handle : after) dependencies.push_back(&node(handle));
  require(std::set(after.begin(), after.end()).size() == after.size());
  Node& added = *nodes_.emplace_back(std::make_unique<Node>(*this, std::move(work)));
  added.index = nodes_.size() - 1;
  for (Node* dependency : dependencies) link(*dependency, added);
  return added;
}

Node& Graph::addAllocation(Pools& pools, uint64_t bytes, NodeHandles after) {
  std::shared_ptr<GraphAllocation> memory = freedBefore(after, bytes);
  if (!memory) memory = pools.allocateForGraph(bytes);
  Node& added = add(Allocate{memory, bytes}, after);
  allocated_.insert(memory->pointer());
  freed_.erase(memory->pointer());
  hasMemoryNodes_ = true;
  return added;
}

Node& Graph::addFree(Pools& pools, void* pointer, NodeHandles after) {
  const std::shared_ptr<GraphAllocation> memory = pools.findGraphAllocation(pointer);
  require(memory && !freed_.contains(pointer));
  Node& added = add(Free{memory}, after);
  freed_[pointer] = &added;
  hasMemoryNodes_ = true;
  return added;
}

void Graph::remove(Node& node) {
  require(!hasMemoryNodes_, cudaErrorNotSupported);
  for (Node* other : node.dependencies) std::erase(other->dependents, &node);
  for (Node* other : node.dependents) std::erase(other->dependencies, &node);
  for (auto later = nodes_.erase(nodes_.begin() + node.index); later != nodes_.end(); ++later) {
    --(*later)->index;
  }
}

void Graph::connect(NodeHandles from, NodeHandles to) {
  for (const auto& [first, second] : edgesBetween(from, to, false)) link(*first, *second);
}

void Graph::disconnect(NodeHandles from, NodeHandles to) {
  require(!hasMemoryNodes_, cudaErrorNotSupported);
  for (const auto& [first, second] : edgesBetween(from, to, true)) {
    std::erase(first->dependents, second);
    std::erase(second->dependencies, first);
  }
}

std::shared_ptr<Graph> Graph::clone() const {
  auto copy = std::make_shared<Graph>();
  for (const auto& node : nodes_) {
    Node& twin = copy->add(node->child() ? ChildGraph{node->child()->clone()} : node->work, {});
    twin.original = node->handle();
    twin.hints = node->hints;
  }
  for (const auto& node : nodes_) {
    for (const Node* dependency : node->dependencies) {
      link(*copy->nodes_[dependency->index], *copy->nodes_[node->index]);
    }
  }
  copy->userObjects = userObjects;
  return copy;
}

std::vector<Node*> Graph::sorted() const {
  std::vector<size_t> unmet;
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (const auto& node : nodes_) {
    if (unmet.emplace_back(node->dependencies.size()) == 0) ready.push(node->index);
  }
  std::vector<Node*> order;
  while (!ready.empty()) {
    const Node* next = order.emplace_back(nodes_[ready.top()].get());
    ready.pop();
    for (const Node* dependent : next->dependents) {
      if (--unmet[dependent->index] == 0) ready.push(dependent->index);
    }
  }
  require(order.size() == nodes_.size());
  return order;
}

std::unordered_set<const Node*> Graph::ancestry(NodeHandles nodes) const {
  std::unordered_set<const Node*> found;
  std::vector<const Node*> pending;
  for (cudaGraphNode_t handle : nodes) pending.push_back(&node(handle));
  while (!pending.empty()) {
    const Node* next = pending.back();
    pending.pop_back();
    if (found.insert(next).second) {
      pending.insert(pending.end(), next->dependencies.begin(), next->dependencies.end());
    }
  }
  return found;
}

std::vector<Graph::Edge> Graph::edgesBetween(NodeHandles from, NodeHandles to,
                                             bool shouldExist) const {
  std::vector<Edge> edges;
  for (size_t i = 0; i < from.size(); ++i) {
    const auto& [first, second] = edges.emplace_back(&node(from[i]), &node(to[i]));
    require(first != second && (std::ranges::count(first->dependents, second) > 0) == shouldExist);
  }
  require(std::set(edges.begin(), edges.end()).size() == edges.size());
  return edges;
}

std::shared_ptr<GraphAllocation> Graph::freedBefore(NodeHandles nodes, uint64_t bytes) const {
  std::optional<std::unordered_set<const Node*>> earlier;
  for (const auto& [pointer, node] : freed_) {
    const std::shared_ptr<GraphAllocation>& memory = node->as<Free>().memory;
    const bool fits = bytes <= memory->bytes() && bytes > memory->bytes() / 2;
    if (!fits || !allocated_.contains(pointer)) continue;
    if (!earlier) earlier = ancestry(nodes);
    if (earlier->contains(node)) return memory;
  }
  return nullptr;
}

}  // namespace smelt::runtime
