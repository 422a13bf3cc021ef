// What the entry points of graphs share.
#pragma once

#include "runtime/api/entry.h"
#include "runtime/core/graphs/graphs.h"

namespace smelt::runtime {

inline NodeHandles listOf(const cudaGraphNode_t* nodes, size_t count) {
  require(nodes != nullptr || count == 0);
  return {nodes, count};
}

cudaError_t withGraph(cudaGraph_t graph, const auto& body) {
  return withContext([&](Context& context) { body(context, Graph::find(graph)); });
}

cudaError_t withNode(cudaGraphNode_t node, const auto& body) {
  return withContext([&](Context&) { body(Node::find(node)); });
}

cudaError_t withExecutable(cudaGraphExec_t exec, const auto& body) {
  return withContext(
      [&](Context& context) { body(context, *context.part<Graphs>().executables.find(exec)); });
}

}  // namespace smelt::runtime
