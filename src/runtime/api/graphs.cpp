// Graphs as wholes, their edges, and user objects.
#include <algorithm>
#include <fstream>

#include "runtime/api/graph_entry.h"
#include "runtime/core/graphs/dot.h"

using namespace smelt::runtime;

namespace {

/// `count` is the room in `list`, and becomes the number given, or of all if there is no list.
void report(const std::vector<Node*>& nodes, cudaGraphNode_t* list, size_t* count) {
  const size_t room = list ? output(count) : 0;
  for (size_t i = 0; i < room; ++i) list[i] = i < nodes.size() ? nodes[i]->handle() : nullptr;
  output(count) = list ? std::min(room, nodes.size()) : nodes.size();
}

std::vector<Node*> nodesOf(const Graph& graph) {
  std::vector<Node*> nodes;
  nodes.reserve(graph.nodes().size());
  for (const auto& node : graph.nodes()) nodes.push_back(node.get());
  return nodes;
}

}  // namespace

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return withContext([&](Context& context) {
    require(graph != nullptr && flags == 0);
    *graph = context.part<Graphs>().adopt(std::make_shared<Graph>());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return releasing([&](Context& context) {
    require(!context.captures().isBuilding(Graph::find(graph)), cudaErrorIllegalState);
    context.part<Graphs>().destroy(Graph::find(graph));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return withGraph(graph, [&](Context& context, Graph& original) {
    require(clone != nullptr);
    require(!original.hasMemoryNodes(), cudaErrorNotSupported);
    *clone = context.part<Graphs>().adopt(original.clone());
  });
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
  return withGraph(clone, [&](Context&, Graph& graph) {
    const auto twin = std::ranges::find(graph.nodes(), original, &Node::original);
    require(original != nullptr && twin != graph.nodes().end());
    output(node) = (*twin)->handle();
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return withGraph(graph, [&](Context&, Graph& found) { report(nodesOf(found), nodes, count); });
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return withGraph(graph, [&](Context&, Graph& found) {
    std::vector<Node*> roots = nodesOf(found);
    std::erase_if(roots, [](const Node* node) { return !node->dependencies.empty(); });
    report(roots, nodes, count);
  });
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                              size_t* count) {
  return withGraph(graph, [&](Context&, Graph& found) {
    require((from == nullptr) == (to == nullptr));
    std::vector<Node*> starts;
    std::vector<Node*> ends;
    for (const auto& node : found.nodes()) {
      starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
      ends.resize(starts.size(), node.get());
    }
    size_t room = output(count);
    report(starts, from, &room);
    report(ends, to, count);
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return withGraph(graph, [&](Context&, Graph& found) {
    found.connect(listOf(from, count), listOf(to, count));
  });
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return withGraph(graph, [&](Context&, Graph& found) {
    found.disconnect(listOf(from, count), listOf(to, count));
  });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return withContext([&](Context& context) {
    Node& found = Node::find(node);
    require(!context.captures().isBuilding(found.graph), cudaErrorIllegalState);
    found.graph.remove(found);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return withNode(node, [&](Node& found) { output(type) = found.work.type(); });
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                         size_t* count) {
  return withNode(node, [&](Node& found) { report(found.dependencies, nodes, count); });
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                           size_t* count) {
  return withNode(node, [&](Node& found) { report(found.dependents, nodes, count); });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned) {
  return withGraph(graph, [&](Context&, Graph& found) {
    require(path != nullptr);
    std::ofstream file(path);
    writeDot(file, found);
    require(file.flush().good(), cudaErrorOperatingSystem);
  });
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  return withContext([&](Context& context) {
    require(object != nullptr && destroy != nullptr && flags == cudaUserObjectNoDestructorSync);
    require(references > 0 && references <= INT_MAX);
    const auto created = std::make_shared<UserObject>(context, destroy, pointer);
    context.part<Graphs>().retain(*created, references);
    *object = created->handle();
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned references) {
  return withContext([&](Context& context) {
    context.part<Graphs>().retain(UserObject::find(object), references);
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned references) {
  return releasing([&](Context& context) {
    context.part<Graphs>().release(UserObject::find(object), references);
  });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned references, unsigned flags) {
  return withGraph(graph, [&](Context& context, Graph& found) {
    require(flags <= cudaGraphUserObjectMove);
    const std::shared_ptr<UserObject> kept = UserObject::find(object).shared_from_this();
    if (flags == cudaGraphUserObjectMove) context.part<Graphs>().release(*kept, references);
    found.userObjects.retain(*kept, references);
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                       unsigned references) {
  return withGraph(graph, [&](Context&, Graph& found) {
    found.userObjects.release(UserObject::find(object), references);
  });
}
