// Beginning, ending and asking about stream capture.
#include <utility>

#include "runtime/api/graph_entry.h"

using namespace smelt::runtime;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return withContext([&](Context& context) {
    context.captures().begin(stream, context.anyStream(stream)->isBlocking(), mode,
                             std::make_shared<Graph>(), {});
  });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after, const cudaGraphEdgeData*,
                                          size_t count, cudaStreamCaptureMode mode) {
  return withGraph(graph, [&](Context& context, Graph& found) {
    context.captures().begin(stream, context.anyStream(stream)->isBlocking(), mode,
                             found.shared_from_this(), listOf(after, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    if (graph) *graph = nullptr;
    const std::shared_ptr<Graph> captured = context.captures().end(stream);
    if (graph) *graph = context.part<Graphs>().adopt(captured);
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, size_t* count) {
  return withContext([&](Context& context) {
    context.anyStream(stream);
    const Captures::Info info = context.captures().info(stream);
    output(status) = info.status;
    if (id) *id = info.id;
    if (graph) *graph = info.graph;
    if (after) *after = info.dependencies.data();
    if (count) *count = info.dependencies.size();
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamGetCaptureInfo(stream, status);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* after,
                                                size_t count, unsigned flags) {
  return withContext([&](Context& context) {
    require(flags <= cudaStreamSetCaptureDependencies);
    context.captures().updateDependencies(stream, listOf(after, count),
                                          flags == cudaStreamSetCaptureDependencies);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return enter([&] {
    require(static_cast<unsigned>(output(mode)) <= cudaStreamCaptureModeRelaxed);
    std::swap(*mode, Captures::threadMode());
  });
}
