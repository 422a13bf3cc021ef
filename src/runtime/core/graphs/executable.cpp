#include "runtime/core/graphs/executable.h"

#include <algorithm>

namespace smelt::runtime {
namespace {

std::vector<size_t> dependencyIndices(const Node& node) {
  std::vector<size_t> indices;
  indices.reserve(node.dependencies.size());
  for (const Node* dependency : node.dependencies) indices.push_back(dependency->index);
  std::ranges::sort(indices);
  return indices;
}

/// Nodes are paired in the order in which they were made.
cudaGraphExecUpdateResultInfo compare(const Graph& old, const Graph& fresh) {
  if (old.nodes().size() != fresh.nodes().size())
    return {.result = cudaGraphExecUpdateErrorTopologyChanged};
  for (const auto& node : fresh.nodes()) {
    const Node& twin = *old.nodes()[node->index];
    if (dependencyIndices(*node) != dependencyIndices(twin)) {
      return {.result = cudaGraphExecUpdateErrorTopologyChanged, .errorNode = node->handle()};
    }
    if (node->work.type() != twin.work.type()) {
      return {.result = cudaGraphExecUpdateErrorNodeTypeChanged, .errorNode = node->handle()};
    }
    if (!node->child()) continue;
    const cudaGraphExecUpdateResultInfo inner = compare(*twin.child(), *node->child());
    if (inner.result != cudaGraphExecUpdateSuccess) return inner;
  }
  return {.result = cudaGraphExecUpdateSuccess};
}

void copyWork(Graph& to, const Graph& from) {
  for (const auto& node : from.nodes()) {
    Node& twin = *to.nodes()[node->index];
    if (node->child()) {
      copyWork(*twin.child(), *node->child());
    } else {
      twin.work = node->work;
    }
  }
  to.userObjects = from.userObjects;
}

}  // namespace

Executable::Executable(Context& context, const Graph& graph, uint64_t flags)
    : context_(context),
      graph_(graph.clone()),
      flags_(flags),
      hasMemoryNodes_(graph.hasMemoryNodes()) {
  addSteps(*graph_);
  prepare();
}

void Executable::prepare() {
  const std::scoped_lock lock(mutex_);
  for (const Node* step : steps_) {
    if (const auto* kernel = std::get_if<KernelWork>(&step->work)) {
      kernel->function().variant(kernel->shape().block, kernel->shape().dynamicSharedBytes);
    }
  }
}

void Executable::launch(Stream& stream) {
  const std::scoped_lock lock(mutex_);
  if (hasMemoryNodes_) checkAllocations();
  context_.queue().separate();  // It follows its own last launch, in whichever stream.
  for (const Node* step : steps_) {
    if (step->isEnabled) run(context_, stream, step->work);
  }
}

cudaGraphExecUpdateResultInfo Executable::update(const Graph& graph) {
  const std::scoped_lock lock(mutex_);
  const cudaGraphExecUpdateResultInfo outcome = compare(*graph_, graph);
  if (outcome.result == cudaGraphExecUpdateSuccess) copyWork(*graph_, graph);
  return outcome;
}

void Executable::updateChild(cudaGraphNode_t handle, const Graph& graph) {
  const std::scoped_lock lock(mutex_);
  Graph& child = *find(handle).as<ChildGraph>().graph;
  require(compare(child, graph).result == cudaGraphExecUpdateSuccess);
  copyWork(child, graph);
}

void Executable::replace(cudaGraphNode_t handle, Work work) {
  const std::scoped_lock lock(mutex_);
  find(handle).replace(std::move(work));
}

bool Executable::isEnabled(cudaGraphNode_t handle) {
  const std::scoped_lock lock(mutex_);
  return findSwitchable(handle).isEnabled;
}

void Executable::setEnabled(cudaGraphNode_t handle, bool isEnabled) {
  const std::scoped_lock lock(mutex_);
  findSwitchable(handle).isEnabled = isEnabled;
}

void Executable::addSteps(const Graph& graph) {
  for (Node* node : graph.sorted()) {
    steps_.push_back(node);
    byOriginal_[node->original] = node;
    if (node->child()) addSteps(*node->child());
  }
}

Node& Executable::find(cudaGraphNode_t handle) const {
  const auto found = byOriginal_.find(handle);
  require(found != byOriginal_.end());
  return *found->second;
}

Node& Executable::findSwitchable(cudaGraphNode_t handle) const {
  Node& node = find(handle);
  const cudaGraphNodeType type = node.work.type();
  require(type == cudaGraphNodeTypeKernel || type == cudaGraphNodeTypeMemcpy ||
          type == cudaGraphNodeTypeMemset);
  return node;
}

/// The first node to name some memory must find it as it expects; the rest follow from that.
void Executable::checkAllocations() const {
  const Pools& pools = context_.part<Pools>();
  const bool freesFirst = flags_ & cudaGraphInstantiateFlagAutoFreeOnLaunch;
  std::unordered_set<const GraphAllocation*> seen;
  const auto isFirstUse = [&](const auto* work) {
    return work && seen.insert(work->memory.get()).second;
  };
  for (const Node* step : steps_) {
    if (const auto* work = std::get_if<Allocate>(&step->work); isFirstUse(work)) {
      require(freesFirst || !pools.isLive(*work->memory));
    }
    if (const auto* work = std::get_if<Free>(&step->work); isFirstUse(work)) {
      require(pools.isLive(*work->memory));
    }
  }
}

}  // namespace smelt::runtime
