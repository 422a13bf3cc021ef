// The C++ overloads of the graph API. Part of cuda_runtime_api.h.
#pragma once

#ifdef __cplusplus
extern "C++" {

// Symbols and objects

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* after, size_t count,
                                                         const T& symbol, const void* from,
                                                         size_t bytes, size_t offset,
                                                         cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count, (const void*)&symbol, from,
                                          bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                               const T& symbol, const void* from,
                                                               size_t bytes, size_t offset,
                                                               cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void*)&symbol, from, bytes, offset,
                                                kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t exec, cudaGraphNode_t node, const T& symbol, const void* from, size_t bytes,
    size_t offset, cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, (const void*)&symbol, from, bytes,
                                                    offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                           const cudaGraphNode_t* after,
                                                           size_t count, void* to, const T& symbol,
                                                           size_t bytes, size_t offset,
                                                           cudaMemcpyKind kind) {
  return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to, (const void*)&symbol,
                                            bytes, offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                                 const T& symbol, size_t bytes,
                                                                 size_t offset,
                                                                 cudaMemcpyKind kind) {
  return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to, (const void*)&symbol, bytes, offset,
                                                  kind);
}

template <class T>
static inline cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
                                                                     cudaGraphNode_t node, void* to,
                                                                     const T& symbol, size_t bytes,
                                                                     size_t offset,
                                                                     cudaMemcpyKind kind) {
  return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to, (const void*)&symbol, bytes,
                                                      offset, kind);
}

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, T* owned,
                                               unsigned int references, unsigned int flags) {
  struct Owner {
    static void destroy(void* pointer) { delete static_cast<T*>(pointer); }
  };
  return ::cudaUserObjectCreate(object, owned, &Owner::destroy, references, flags);
}

// CUDA 11's signatures

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                               cudaGraphNode_t* errorNode, char* log,
                                               size_t logBytes) {
  if (errorNode) *errorNode = 0;
  if (log && logBytes > 0) *log = 0;
  return ::cudaGraphInstantiate(exec, graph, 0);
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                              cudaGraphNode_t* errorNode,
                                              cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
  const cudaError_t status = ::cudaGraphExecUpdate(exec, graph, &info);
  if (errorNode) *errorNode = info.errorNode;
  if (result) *result = info.result;
  return status;
}

// CUDA 13's signatures. An edge's data can only let its nodes overlap, so every edge is ordinary.

static inline cudaError_t __smeltOrdinaryEdges(cudaError_t status, cudaGraphEdgeData* edges,
                                               const size_t* count) {
  for (size_t i = 0; status == cudaSuccess && edges && i < *count; ++i)
    edges[i] = cudaGraphEdgeData();
  return status;
}

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                            cudaGraphNode_t* to, cudaGraphEdgeData* edges,
                                            size_t* count) {
  return __smeltOrdinaryEdges(::cudaGraphGetEdges(graph, from, to, count), from ? edges : 0, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       cudaGraphEdgeData* edges, size_t* count) {
  return __smeltOrdinaryEdges(::cudaGraphNodeGetDependencies(node, nodes, count), nodes ? edges : 0,
                              count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t* nodes,
                                                         cudaGraphEdgeData* edges, size_t* count) {
  return __smeltOrdinaryEdges(::cudaGraphNodeGetDependentNodes(node, nodes, count),
                              nodes ? edges : 0, count);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                   const cudaGraphNode_t* to,
                                                   const cudaGraphEdgeData*, size_t count) {
  return ::cudaGraphAddDependencies(graph, from, to, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t* from,
                                                      const cudaGraphNode_t* to,
                                                      const cudaGraphEdgeData*, size_t count) {
  return ::cudaGraphRemoveDependencies(graph, from, to, count);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   cudaStreamCaptureStatus* status,
                                                   unsigned long long* id, cudaGraph_t* graph,
                                                   const cudaGraphNode_t** after,
                                                   const cudaGraphEdgeData** edges, size_t* count) {
  if (edges) *edges = 0;  // Which stands for ordinary edges wherever it is passed on.
  return ::cudaStreamGetCaptureInfo(stream, status, id, graph, after, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t* after,
                                                              const cudaGraphEdgeData*,
                                                              size_t count,
                                                              unsigned int flags = 0) {
  return ::cudaStreamUpdateCaptureDependencies(stream, after, count, flags);
}
}
#endif
