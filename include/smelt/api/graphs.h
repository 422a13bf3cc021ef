// Graphs and stream capture, with CUDA 12's signatures. Part of cuda_runtime_api.h.
#pragma once

#include "graph_types.h"

#ifdef __cplusplus
extern "C" {
#endif

// Stream capture

__SMELT_API cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
                                               enum cudaStreamCaptureMode mode);
__SMELT_API cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                                      const cudaGraphNode_t* after,
                                                      const cudaGraphEdgeData* edges, size_t count,
                                                      enum cudaStreamCaptureMode mode);
__SMELT_API cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
__SMELT_API cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                              enum cudaStreamCaptureStatus* status);
__SMELT_API cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                 enum cudaStreamCaptureStatus* status,
                                                 unsigned long long* id __SMELT_DEFAULT(0),
                                                 cudaGraph_t* graph __SMELT_DEFAULT(0),
                                                 const cudaGraphNode_t** after __SMELT_DEFAULT(0),
                                                 size_t* count __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                            cudaGraphNode_t* after, size_t count,
                                                            unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode* mode);

#define cudaStreamGetCaptureInfo_v2 cudaStreamGetCaptureInfo

// Graphs

__SMELT_API cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned int flags);
__SMELT_API cudaError_t cudaGraphDestroy(cudaGraph_t graph);
__SMELT_API cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
__SMELT_API cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* node, cudaGraphNode_t original,
                                                 cudaGraph_t clone);
__SMELT_API cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
__SMELT_API cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes,
                                              size_t* count);
__SMELT_API cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from,
                                          cudaGraphNode_t* to, size_t* count);
__SMELT_API cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                 const cudaGraphNode_t* to, size_t count);
__SMELT_API cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                    const cudaGraphNode_t* to, size_t count);
__SMELT_API cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
__SMELT_API cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType* type);
__SMELT_API cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                     size_t* count);
__SMELT_API cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                                       size_t* count);
__SMELT_API cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path,
                                               unsigned int flags);
__SMELT_API cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* pointer,
                                             cudaHostFn_t destroy, unsigned int references,
                                             unsigned int flags);
__SMELT_API cudaError_t cudaUserObjectRetain(cudaUserObject_t object,
                                             unsigned int references __SMELT_DEFAULT(1));
__SMELT_API cudaError_t cudaUserObjectRelease(cudaUserObject_t object,
                                              unsigned int references __SMELT_DEFAULT(1));
__SMELT_API cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                  unsigned int references __SMELT_DEFAULT(1),
                                                  unsigned int flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                                   unsigned int references __SMELT_DEFAULT(1));

// Graph nodes

__SMELT_API cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* after, size_t count,
                                               const struct cudaKernelNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                                     struct cudaKernelNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                                     const struct cudaKernelNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
                                                        cudaKernelNodeAttrID id,
                                                        cudaKernelNodeAttrValue* value);
__SMELT_API cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
                                                        cudaKernelNodeAttrID id,
                                                        const cudaKernelNodeAttrValue* value);

__SMELT_API cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* after, size_t count,
                                               const struct cudaMemcpy3DParms* parameters);
__SMELT_API cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
                                                     struct cudaMemcpy3DParms* parameters);
__SMELT_API cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                                     const struct cudaMemcpy3DParms* parameters);
__SMELT_API cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* after, size_t count,
                                                 void* to, const void* from, size_t bytes,
                                                 enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to,
                                                       const void* from, size_t bytes,
                                                       enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                       const cudaGraphNode_t* after, size_t count,
                                                       const void* symbol, const void* from,
                                                       size_t bytes, size_t offset,
                                                       enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
                                                             const void* symbol, const void* from,
                                                             size_t bytes, size_t offset,
                                                             enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                                         const cudaGraphNode_t* after, size_t count,
                                                         void* to, const void* symbol, size_t bytes,
                                                         size_t offset, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                               const void* symbol, size_t bytes,
                                                               size_t offset,
                                                               enum cudaMemcpyKind kind);

__SMELT_API cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                               const cudaGraphNode_t* after, size_t count,
                                               const struct cudaMemsetParams* parameters);
__SMELT_API cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
                                                     struct cudaMemsetParams* parameters);
__SMELT_API cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                                     const struct cudaMemsetParams* parameters);

__SMELT_API cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count,
                                             const struct cudaHostNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
                                                   struct cudaHostNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                                   const struct cudaHostNodeParams* parameters);

__SMELT_API cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                              const cudaGraphNode_t* after, size_t count);
__SMELT_API cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                   const cudaGraphNode_t* after, size_t count,
                                                   cudaGraph_t child);
__SMELT_API cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child);

__SMELT_API cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                    const cudaGraphNode_t* after, size_t count,
                                                    cudaEvent_t event);
__SMELT_API cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
__SMELT_API cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);
__SMELT_API cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                  const cudaGraphNode_t* after, size_t count,
                                                  cudaEvent_t event);
__SMELT_API cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event);
__SMELT_API cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event);

__SMELT_API cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                 const cudaGraphNode_t* after, size_t count,
                                                 struct cudaMemAllocNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                                       struct cudaMemAllocNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                                const cudaGraphNode_t* after, size_t count,
                                                void* pointer);
__SMELT_API cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointerToPointer);
__SMELT_API cudaError_t cudaDeviceGetGraphMemAttribute(int device,
                                                       enum cudaGraphMemAttributeType attribute,
                                                       void* value);
__SMELT_API cudaError_t cudaDeviceSetGraphMemAttribute(int device,
                                                       enum cudaGraphMemAttributeType attribute,
                                                       void* value);
__SMELT_API cudaError_t cudaDeviceGraphMemTrim(int device);

// Executable graphs

__SMELT_API cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                             unsigned long long flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                                      unsigned long long flags __SMELT_DEFAULT(0));
__SMELT_API cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* exec, cudaGraph_t graph,
                                                       cudaGraphInstantiateParams* parameters);
__SMELT_API cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
__SMELT_API cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long* flags);
__SMELT_API cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream);
__SMELT_API cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);
__SMELT_API cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                            cudaGraphExecUpdateResultInfo* info);
__SMELT_API cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                unsigned int* isEnabled);
__SMELT_API cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                unsigned int isEnabled);
__SMELT_API cudaError_t cudaGraphExecKernelNodeSetParams(
    cudaGraphExec_t exec, cudaGraphNode_t node, const struct cudaKernelNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphExecMemcpyNodeSetParams(
    cudaGraphExec_t exec, cudaGraphNode_t node, const struct cudaMemcpy3DParms* parameters);
__SMELT_API cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                         const struct cudaMemsetParams* parameters);
__SMELT_API cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       const struct cudaHostNodeParams* parameters);
__SMELT_API cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec,
                                                           cudaGraphNode_t node, void* to,
                                                           const void* from, size_t bytes,
                                                           enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(
    cudaGraphExec_t exec, cudaGraphNode_t node, const void* symbol, const void* from, size_t bytes,
    size_t offset, enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
                                                                   cudaGraphNode_t node, void* to,
                                                                   const void* symbol, size_t bytes,
                                                                   size_t offset,
                                                                   enum cudaMemcpyKind kind);
__SMELT_API cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
                                                             cudaGraphNode_t node,
                                                             cudaGraph_t child);
__SMELT_API cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec,
                                                             cudaGraphNode_t node,
                                                             cudaEvent_t event);
__SMELT_API cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec,
                                                           cudaGraphNode_t node, cudaEvent_t event);

#ifdef __cplusplus
}
#endif

#include "graph_overloads.h"
#include "unsupported.h"
