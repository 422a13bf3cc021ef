// Instantiating, updating and launching graphs.
#include "runtime/api/graph_entry.h"

using namespace smelt::runtime;

namespace {

cudaGraphExec_t instantiate(Context& context, Graph& graph, uint64_t flags) {
  require(flags < uint64_t{2} * cudaGraphInstantiateFlagUseNodePriority);
  if (flags & cudaGraphInstantiateFlagDeviceLaunch) {
    failLoudly(cudaErrorNotSupported, "a kernel cannot launch a graph");
  }
  require(!graph.hasMemoryNodes() || graph.lastExecutable.expired(), cudaErrorNotSupported);
  const auto executable = std::make_shared<Executable>(context, graph, flags);
  graph.lastExecutable = executable;
  return context.part<Graphs>().executables.add(executable);
}

}  // namespace

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return withGraph(graph, [&](Context& context, Graph& found) {
    require(exec != nullptr);
    *exec = instantiate(context, found, flags);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (!parameters) return lastError() = cudaErrorInvalidValue;
  const cudaError_t status = cudaGraphInstantiate(exec, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out =
      status == cudaSuccess ? cudaGraphInstantiateSuccess : cudaGraphInstantiateError;
  return status;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return releasing([&](Context& context) { context.part<Graphs>().executables.remove(exec); });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long* flags) {
  return withExecutable(exec, [&](Context&, Executable& found) {
    output(flags) = found.flags() & ~uint64_t{cudaGraphInstantiateFlagUpload};
  });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return withExecutable(exec, [&](Context& context, Executable& found) {
    context.stream(stream);
    found.prepare();
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return withExecutable(
      exec, [&](Context& context, Executable& found) { found.launch(*context.stream(stream)); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return withExecutable(exec, [&](Context&, Executable& found) {
    require(info != nullptr);
    *info = found.update(Graph::find(graph));
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned* isEnabled) {
  return withExecutable(
      exec, [&](Context&, Executable& found) { output(isEnabled) = found.isEnabled(node); });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned isEnabled) {
  return withExecutable(
      exec, [&](Context&, Executable& found) { found.setEnabled(node, isEnabled != 0); });
}
