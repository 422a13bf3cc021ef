// Making nodes, and reading and changing what they do, in graphs and in executables.
#include "runtime/api/graph_entry.h"

using namespace smelt::runtime;

namespace {

/// Checks what the program has passed, and makes a node's work of it.
using Recipe = std::function<Work(Context&)>;

Recipe kernelRecipe(const cudaKernelNodeParams* given) {
  return [=](Context& context) {
    require(given != nullptr);
    if (given->extra) {
      failLoudly(cudaErrorNotSupported, "a kernel node takes kernelParams, and not extra");
    }
    return KernelWork(context, given->func,
                      shapeOf(given->gridDim, given->blockDim, given->sharedMemBytes),
                      given->kernelParams);
  };
}

Work checked(Context& context, const auto& box) {
  require(!isEmpty(box.extent));
  check(context, box);
  return box;
}

Recipe copyRecipe(const cudaMemcpy3DParms* given) {
  return [=](Context& context) { return checked(context, input(given)); };
}

Recipe copyRecipe(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return [=](Context& context) { return checked(context, linearCopy(to, from, bytes, kind)); };
}

Recipe toSymbolRecipe(const void* symbol, const void* from, size_t bytes, size_t offset,
                      cudaMemcpyKind kind) {
  return [=](Context& context) {
    return checked(context, copyToSymbol(context, symbol, from, bytes, offset, kind));
  };
}

Recipe fromSymbolRecipe(void* to, const void* symbol, size_t bytes, size_t offset,
                        cudaMemcpyKind kind) {
  return [=](Context& context) {
    return checked(context, copyFromSymbol(context, to, symbol, bytes, offset, kind));
  };
}

Recipe fillRecipe(const cudaMemsetParams* given) {
  return [=](Context& context) {
    const unsigned size = input(given).elementSize;
    require((size == 1 || size == 2 || size == 4) && given->width <= SIZE_MAX / size);
    return checked(context, BoxFill{.to = {.ptr = given->dst, .pitch = given->pitch},
                                    .extent = {given->width * size, given->height, 1},
                                    .value = given->value,
                                    .elementBytes = size});
  };
}

Recipe hostRecipe(const cudaHostNodeParams* given) {
  return [=](Context&) {
    require(input(given).fn != nullptr);
    return *given;
  };
}

template <class Use>
Recipe eventRecipe(cudaEvent_t event) {
  return [=](Context& context) { return Use(context, event); };
}

cudaError_t add(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                size_t count, const Recipe& recipe) {
  return withGraph(graph, [&](Context& context, Graph& found) {
    require(node != nullptr);
    *node = found.add(recipe(context), listOf(after, count)).handle();
  });
}

cudaError_t change(cudaGraphNode_t node, const Recipe& recipe) {
  return withContext([&](Context& context) { Node::find(node).replace(recipe(context)); });
}

cudaError_t change(cudaGraphExec_t exec, cudaGraphNode_t node, const Recipe& recipe) {
  return withExecutable(
      exec, [&](Context& context, Executable& found) { found.replace(node, recipe(context)); });
}

Hints& hintsOf(Node& node) {
  node.as<KernelWork>();
  return node.hints;
}

}  // namespace

// Kernels

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add(node, graph, after, count, kernelRecipe(parameters));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return change(node, kernelRecipe(parameters));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return change(exec, node, kernelRecipe(parameters));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return withNode(node,
                  [&](Node& found) { output(parameters) = found.as<KernelWork>().parameters(); });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            cudaKernelNodeAttrValue* value) {
  return withNode(node, [&](Node& found) { output(value) = hintsOf(found).get(id); });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID id,
                                            const cudaKernelNodeAttrValue* value) {
  return withNode(node, [&](Node& found) { hintsOf(found).set(id, input(value)); });
}

// Copies and fills

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add(node, graph, after, count, copyRecipe(parameters));
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return change(node, copyRecipe(parameters));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return change(exec, node, copyRecipe(parameters));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return withNode(node, [&](Node& found) { output(parameters) = found.as<BoxCopy>(); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add(node, graph, after, count, copyRecipe(to, from, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return change(node, copyRecipe(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return change(exec, node, copyRecipe(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return add(node, graph, after, count, toSymbolRecipe(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return change(node, toSymbolRecipe(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void* symbol, const void* from,
                                                     size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return change(exec, node, toSymbolRecipe(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return add(node, graph, after, count, fromSymbolRecipe(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  return change(node, fromSymbolRecipe(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return change(exec, node, fromSymbolRecipe(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add(node, graph, after, count, fillRecipe(parameters));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return change(node, fillRecipe(parameters));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return change(exec, node, fillRecipe(parameters));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return withNode(node, [&](Node& found) {
    const BoxFill& fill = found.as<BoxFill>();
    output(parameters) = {.dst = fill.to.ptr,
                          .pitch = fill.to.pitch,
                          .value = fill.value,
                          .elementSize = fill.elementBytes,
                          .width = fill.extent.width / fill.elementBytes,
                          .height = fill.extent.height};
  });
}

// Host functions and events

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add(node, graph, after, count, hostRecipe(parameters));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return change(node, hostRecipe(parameters));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return change(exec, node, hostRecipe(parameters));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return withNode(node, [&](Node& found) { output(parameters) = found.as<HostWork>(); });
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return add(node, graph, after, count, eventRecipe<EventRecord>(event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return change(node, eventRecipe<EventRecord>(event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return change(exec, node, eventRecipe<EventRecord>(event));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return withNode(node, [&](Node& found) { output(event) = found.as<EventRecord>().handle; });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
  return add(node, graph, after, count, eventRecipe<EventWait>(event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return change(node, eventRecipe<EventWait>(event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return change(exec, node, eventRecipe<EventWait>(event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return withNode(node, [&](Node& found) { output(event) = found.as<EventWait>().handle; });
}

// Empty nodes and child graphs

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return add(node, graph, after, count, [](Context&) { return NoWork(); });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return add(node, graph, after, count, [&](Context&) {
    require(!Graph::find(child).hasMemoryNodes(), cudaErrorNotSupported);
    return ChildGraph{Graph::find(child).clone()};
  });
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return withNode(node,
                  [&](Node& found) { output(child) = found.as<ChildGraph>().graph->handle(); });
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return withExecutable(
      exec, [&](Context&, Executable& found) { found.updateChild(node, Graph::find(child)); });
}
