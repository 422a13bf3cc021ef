// Stream-ordered allocation, in streams and in graphs.
#include <cstdint>

#include "show.h"

__global__ void put(int* to, int value) { to[threadIdx.x] = value + threadIdx.x; }
__global__ void addTo(int* sum, const int* values) { atomicAdd(sum, values[threadIdx.x]); }

constexpr size_t bytes = 1 << 20;
cudaStream_t stream;
int *sum, *values;

void showSum() {
  int value;
  cudaStreamSynchronize(stream);
  cudaMemcpy(&value, sum, 4, cudaMemcpyDeviceToHost);
  printf("sum %d\n", value);
}

void showPool(const char* when, cudaMemPool_t pool) {
  uint64_t used, peak, reserved;
  cudaStreamSynchronize(stream);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak);
  cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
  printf("%s: used %zu, peak %zu, reserves %d\n", when, size_t(used), size_t(peak), reserved > 0);
}

void useTemporaries() {
  for (int round = 0; round < 3; ++round) {
    cudaMallocAsync(&values, bytes, stream);
    put<<<1, 32, 0, stream>>>(values, 100 * round);
    addTo<<<1, 32, 0, stream>>>(sum, values);
    cudaFreeAsync(values, stream);
  }
}

void inStreams() {
  cudaMemPool_t usual, own, current;
  cudaDeviceGetDefaultMemPool(&usual, 0);
  useTemporaries();
  showSum();
  showPool("by default", usual);
  uint64_t number = UINT64_MAX;
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrReleaseThreshold, &number));
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrUsedMemCurrent, &number));
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrUsedMemHigh, &number));
  useTemporaries();
  showPool("with a threshold", usual);
  SHOW(cudaMemPoolTrimTo(usual, 0));
  number = 0;
  SHOW(cudaMemPoolSetAttribute(usual, cudaMemPoolAttrUsedMemHigh, &number));
  showPool("trimmed", usual);

  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
  SHOW(cudaMemPoolCreate(&own, &properties));
  properties.location.type = cudaMemLocationTypeDevice;
  SHOW(cudaMemPoolCreate(&own, &properties));
  SHOW(cudaMallocFromPoolAsync(&values, 1000, own, stream));
  showPool("a pool of its own", own);
  SHOW(cudaFreeAsync(values, stream));
  showPool("freed", own);
  SHOW(cudaDeviceSetMemPool(0, own));
  cudaMallocAsync(&values, bytes, stream);
  showPool("as the current pool", own);
  SHOW(cudaMemPoolDestroy(own));
  cudaDeviceGetMemPool(&current, 0);
  printf("the default is current again %d\n", current == usual);
  put<<<1, 32, 0, stream>>>(values, 1);
  addTo<<<1, 32, 0, stream>>>(sum, values);
  SHOW(cudaFreeAsync(values, stream));
  showSum();
  SHOW(cudaMemPoolDestroy(usual));
  SHOW(cudaMallocAsync(&values, 0, stream));
  printf("null %d\n", values == nullptr);
  SHOW(cudaFreeAsync(nullptr, stream));
  SHOW(cudaFreeAsync(&number, stream));
  SHOW(cudaMallocAsync(&values, size_t(1) << 50, stream));
  cudaMalloc(&values, bytes);
  SHOW(cudaFreeAsync(values, stream));
}

void inGraphs() {
  cudaGraph_t graph, other;
  cudaGraphExec_t exec, second;
  cudaGraphNode_t allocation, node;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  useTemporaries();
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&exec, graph);
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  showSum();
  SHOW(cudaGraphClone(&other, graph));
  SHOW(cudaGraphInstantiate(&second, graph));

  // An allocation that outlives its graph's launch.
  cudaGraphCreate(&graph, 0);
  cudaMemAllocNodeParams request = {};
  request.poolProps.allocType = cudaMemAllocationTypePinned;
  request.poolProps.location.type = cudaMemLocationTypeDevice;
  request.bytesize = bytes;
  SHOW(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &request));
  values = static_cast<int*>(request.dptr);
  cudaMemsetParams fill = {values, 0, 3, 4, 32, 1};
  SHOW(cudaGraphAddMemsetNode(&node, graph, &allocation, 1, &fill));
  SHOW(cudaGraphDestroyNode(node));
  cudaGraphInstantiate(&exec, graph);
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaFreeAsync(values, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  cudaGraphCreate(&other, 0);
  SHOW(cudaGraphAddChildGraphNode(&node, other, nullptr, 0, graph));
  SHOW(cudaGraphAddMemFreeNode(&node, other, nullptr, 0, sum));
  SHOW(cudaGraphAddMemFreeNode(&node, other, nullptr, 0, values));
  SHOW(cudaGraphAddMemFreeNode(&node, other, nullptr, 0, values));
  cudaGraphInstantiate(&second, other);
  SHOW(cudaGraphLaunch(second, stream));
  SHOW(cudaGraphLaunch(second, stream));
  cudaGraphExecDestroy(exec);
  SHOW(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaGraphLaunch(exec, stream));
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
  addTo<<<1, 32, 0, stream>>>(sum, values);
  showSum();
  SHOW(cudaFree(values));
  SHOW(cudaDeviceGraphMemTrim(0));
}

int main() {
  cudaStreamCreate(&stream);
  cudaMalloc(&sum, 4);
  cudaMemset(sum, 0, 4);
  inStreams();
  inGraphs();
}
