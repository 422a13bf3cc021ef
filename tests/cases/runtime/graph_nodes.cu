// Graphs built node by node: running, asking, changing, and what is refused.
#include <atomic>
#include <cstring>

#include "show.h"

__device__ unsigned table[4];
__global__ void mix(unsigned* values, unsigned salt) {
  values[threadIdx.x] = values[threadIdx.x] * 31 + salt + table[threadIdx.x % 4];
}
__global__ void negate(unsigned* values) { values[threadIdx.x] = -values[threadIdx.x]; }

constexpr int count = 16;
unsigned *device, *input, output[count];

struct Mix : cudaKernelNodeParams {
  unsigned salt;
  void* arguments[2] = {&device, &salt};
  explicit Mix(unsigned salt)
      : cudaKernelNodeParams{(void*)mix, 1, count, 0, arguments}, salt(salt) {}
  const cudaKernelNodeParams* get() { return this; }
};

void run(const char* what, cudaGraphExec_t exec) {
  const cudaError_t status = cudaGraphLaunch(exec, 0);
  cudaDeviceSynchronize();
  printf("%s: %s %08x\n", what, cudaGetErrorName(status), checksum(output, sizeof output));
}

void describe(cudaGraph_t graph) {
  cudaGraphNode_t nodes[12];
  size_t total = 12, roots, edges;
  cudaGraphGetNodes(graph, nodes, &total);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
  printf("%zu roots, %zu edges, last slot %d:", roots, edges, nodes[11] != nullptr);
  for (size_t i = 0; i < total; ++i) {
    cudaGraphNodeType type;
    size_t before, after;
    cudaGraphNodeGetType(nodes[i], &type);
    cudaGraphNodeGetDependencies(nodes[i], nullptr, nullptr, &before);
    cudaGraphNodeGetDependentNodes(nodes[i], nullptr, nullptr, &after);
    printf(" %d(%zu,%zu)", type, before, after);
  }
  printf("\n");
}

void update(const char* what, cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info;
  const cudaError_t status = cudaGraphExecUpdate(exec, graph, &info);
  printf("%s: %s, result %d\n", what, cudaGetErrorName(status), info.result);
  run("  then", exec);
}

void everyKindOfNode() {
  cudaGraph_t graph, inner, clone, embedded;
  cudaGraphNode_t download, host, symbol, words, halves, join, kernel, child, nested, record, node;
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaGraphCreate(&graph, 0);
  cudaGraphCreate(&inner, 0);
  // The first node that is made runs last.
  cudaGraphAddMemcpyNode1D(&download, graph, nullptr, 0, output, device, sizeof output,
                           cudaMemcpyDeviceToHost);
  cudaHostNodeParams bump = {[](void* data) { static_cast<unsigned*>(data)[1] += 5; }, input};
  cudaGraphAddHostNode(&host, graph, nullptr, 0, &bump);
  cudaGraphAddMemcpyNodeToSymbol(&symbol, graph, &host, 1, table, input, 12, 4,
                                 cudaMemcpyHostToDevice);
  cudaMemsetParams fill = {device, 0, 0x01020304, 4, count, 1};
  cudaGraphAddMemsetNode(&words, graph, nullptr, 0, &fill);
  fill = {device + 1, 20, 0xabcd, 2, 3, 3};
  cudaGraphAddMemsetNode(&halves, graph, &words, 1, &fill);
  cudaGraphNode_t both[] = {symbol, halves};
  cudaGraphAddEmptyNode(&join, graph, both, 2);
  cudaGraphAddKernelNode(&kernel, graph, &join, 1, Mix(7).get());
  cudaGraphAddKernelNode(&nested, inner, nullptr, 0, Mix(9).get());
  cudaGraphAddChildGraphNode(&child, graph, &kernel, 1, inner);
  cudaGraphAddEventRecordNode(&record, graph, &child, 1, event);
  SHOW(cudaGraphAddDependencies(graph, &record, &download, nullptr, 1));
  describe(graph);

  cudaGraphExec_t exec, other;
  SHOW(cudaGraphInstantiate(&exec, graph, nullptr, nullptr, 0));
  SHOW(cudaGraphUpload(exec, 0));
  run("first", exec);
  run("second", exec);
  SHOW(cudaEventQuery(event));
  SHOW(cudaGraphKernelNodeSetParams(kernel, Mix(8).get()));
  cudaKernelNodeParams read;
  cudaGraphKernelNodeGetParams(kernel, &read);
  printf("salt %u, same kernel %d\n", *(unsigned*)read.kernelParams[1], read.func == (void*)mix);
  run("the graph changed", exec);
  SHOW(cudaGraphExecKernelNodeSetParams(exec, kernel, Mix(100).get()));
  run("the executable changed", exec);
  SHOW(cudaGraphNodeSetEnabled(exec, kernel, 0));
  run("disabled", exec);
  update("updated while disabled", exec, graph);
  cudaGraphNodeSetEnabled(exec, kernel, 1);
  cudaGraphKernelNodeSetParams(nested, Mix(10).get());
  SHOW(cudaGraphExecChildGraphNodeSetParams(exec, child, inner));
  run("another child", exec);
  cudaGraphChildGraphNodeGetGraph(child, &embedded);
  describe(embedded);

  cudaGraphClone(&clone, graph);
  SHOW(cudaGraphNodeFindInClone(&node, kernel, clone));
  void* arguments[] = {&device};
  cudaKernelNodeParams different = {(void*)negate, 1, count, 0, arguments};
  cudaGraphKernelNodeSetParams(node, &different);
  update("another kernel", exec, clone);
  SHOW(cudaGraphExecKernelNodeSetParams(exec, node, &different));
  SHOW(cudaGraphDestroyNode(node));
  describe(clone);
  update("a node fewer", exec, clone);
  cudaGraphAddDependencies(graph, &host, &words, nullptr, 1);
  update("an edge more", exec, graph);
  SHOW(cudaGraphRemoveDependencies(graph, &host, &words, nullptr, 1));

  SHOW(cudaGraphRemoveDependencies(graph, &host, &words, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &host, &symbol, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &host, &host, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, &nested, 1));
  SHOW(cudaGraphNodeFindInClone(&node, nested, clone));
  SHOW(cudaGraphKernelNodeGetParams(host, &read));
  SHOW(cudaGraphHostNodeSetParams(kernel, &bump));
  SHOW(cudaGraphNodeSetEnabled(exec, host, 0));
  SHOW(cudaGraphDestroy(embedded));
  SHOW(cudaGraphLaunch(nullptr, 0));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, output, nullptr, 4, cudaMemcpyDefault));
  fill.elementSize = 3;
  SHOW(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  different.blockDim = 2000;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &different));
  SHOW(cudaGraphAddDependencies(graph, &download, &host, nullptr, 1));
  SHOW(cudaGraphInstantiate(&other, graph));
  SHOW(cudaGraphDestroy(graph));
  run("without its graph", exec);
  SHOW(cudaGraphExecDestroy(exec));
}

void userObjects() {
  static std::atomic<int> destroyed;
  cudaUserObject_t object;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  const cudaHostFn_t destroy = [](void*) { ++destroyed; };
  SHOW(cudaUserObjectCreate(&object, input, destroy, 1, 0));
  SHOW(cudaUserObjectCreate(&object, input, destroy, 2, cudaUserObjectNoDestructorSync));
  SHOW(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  SHOW(cudaUserObjectRelease(object));
  cudaGraphInstantiate(&exec, graph);
  cudaGraphDestroy(graph);
  run("an empty graph", exec);
  printf("destroyed %d\n", destroyed.load());
  cudaGraphExecDestroy(exec);
  while (destroyed == 0) cudaDeviceSynchronize();
}

void launchAttributes() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaLaunchAttribute window = {cudaLaunchAttributeAccessPolicyWindow};
  window.val.accessPolicyWindow = {device, 64, 0.5f, cudaAccessPropertyPersisting,
                                   cudaAccessPropertyStreaming};
  cudaStreamAttrValue read;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &window.val));
  SHOW(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &read));
  printf("hit ratio %g\n", read.accessPolicyWindow.hitRatio);
  SHOW(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &read));
  const cudaLaunchConfig_t config = {1, count, 0, stream, &window, 1};
  SHOW(cudaLaunchKernelEx(&config, mix, device, 2.5));  // Converted to the parameter's type.
  cudaMemcpy(output, device, sizeof output, cudaMemcpyDeviceToHost);
  printf("%08x\n", checksum(output, sizeof output));
  SHOW(cudaCtxResetPersistingL2Cache());
}

int main() {
  cudaMalloc(&device, sizeof output);
  cudaMallocHost(&input, 16);
  memset(input, 0, 16);
  everyKindOfNode();
  userObjects();
  launchAttributes();
}
