// What may and may not happen while a stream is being captured.
#include <thread>

#include "show.h"

__global__ void add(int* value, int amount) { *value += amount; }

cudaStream_t blocking, first, second;
cudaEvent_t event, outside;
cudaGraph_t graph;
int *device, *pinned, *spare;

int statusOf(cudaStream_t stream) {
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(stream, &status);
  return status;
}

void begin(cudaStream_t stream, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStreamBeginCapture(stream, mode);
  add<<<1, 1, 0, stream>>>(device, 1);
}

void end(cudaStream_t stream) {
  const int status = statusOf(stream);
  const cudaError_t result = cudaStreamEndCapture(stream, &graph);
  size_t nodes = 0;
  if (result == cudaSuccess) cudaGraphGetNodes(graph, nullptr, &nodes);
  printf("  status %d, end %s, %zu nodes\n", status, cudaGetErrorName(result), nodes);
  cudaGetLastError();
}

#define DURING(stream, ...) \
  begin(stream);            \
  SHOW(__VA_ARGS__);        \
  end(stream)

void forkTo(cudaStream_t stream) {
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(stream, event);
}

void callsDuringCapture() {
  int value = 0;
  DURING(first, cudaStreamSynchronize(first));
  DURING(first, cudaStreamQuery(first));
  DURING(first, cudaStreamSynchronize(second));
  DURING(first, cudaStreamQuery(second));
  DURING(first, cudaDeviceSynchronize());
  DURING(first, cudaEventQuery(outside));
  DURING(first, cudaEventSynchronize(outside));
  DURING(first, cudaMalloc(&spare, 4));
  DURING(first, cudaMallocHost(&spare, 4));
  DURING(first, cudaMallocAsync(&spare, 4, second));
  DURING(first, cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
  DURING(first, cudaMemset(device, 0, 4));
  DURING(blocking, cudaMemcpy(&value, device, 4, cudaMemcpyDeviceToHost));
  DURING(blocking, cudaMemsetAsync(device, 0, 4));
  DURING(blocking, cudaStreamSynchronize(0));
  DURING(first, cudaStreamAddCallback(first, [](cudaStream_t, cudaError_t, void*) {}, 0, 0));
  DURING(first, cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  DURING(first, cudaStreamWaitEvent(first, outside));
  DURING(first, cudaStreamWaitEvent(first, outside, cudaEventWaitExternal));
  DURING(first, cudaEventRecordWithFlags(outside, first, cudaEventRecordExternal));
  DURING(first, cudaMemcpyAsync(&value, device, 4, cudaMemcpyDeviceToHost, first));
  DURING(first, cudaMemcpyAsync(pinned, device, 0, cudaMemcpyDeviceToHost, first));
  DURING(first, cudaMemcpyAsync(pinned, nullptr, 4, cudaMemcpyDeviceToHost, first));
  DURING(first, cudaMemset2DAsync(device, 8, 0, 4, 2, first));
  DURING(first, (add<<<1, 2000, 0, first>>>(device, 1), cudaGetLastError()));
  DURING(first, cudaFreeAsync(device, first));
  DURING(cudaStreamPerThread, cudaMemsetAsync(device, 0, 4, cudaStreamPerThread));
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  DURING(first, cudaGraphLaunch(exec, first));
  DURING(first, cudaGraphLaunch(exec, second));
  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(first, &graph));
  SHOW(cudaEventRecordWithFlags(outside, first, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(first, outside, cudaEventWaitExternal));

  cudaStreamCaptureStatus status;
  DURING(blocking, cudaStreamIsCapturing(0, &status));
  begin(first);
  cudaStreamQuery(first);
  SHOW(cudaMemsetAsync(device, 0, 4, first));
  SHOW(cudaEventRecord(event, first));
  SHOW(cudaStreamSynchronize(first));
  end(first);
}

void forks() {
  DURING(first, (forkTo(second), cudaMemsetAsync(device, 0, 4, second)));
  printf("the fork's status %d\n", statusOf(second));
  DURING(first, (forkTo(second), cudaSuccess));
  DURING(first, (forkTo(second), cudaStreamEndCapture(second, &graph)));
  DURING(first, (forkTo(0), cudaGetLastError()));
  DURING(first, (cudaEventRecord(event, first), cudaEventQuery(event)));
  DURING(first, (cudaEventRecord(event, first), cudaEventSynchronize(event)));
  DURING(first, cudaEventRecord(event, first));
  float milliseconds;
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventElapsedTime(&milliseconds, outside, event));
  SHOW(cudaStreamWaitEvent(second, event));
  cudaEventRecord(event, second);
  SHOW(cudaEventSynchronize(event));
  begin(second);
  DURING(first, (forkTo(second), cudaGetLastError()));
  end(second);
}

void modes() {
  for (auto mode : {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
                    cudaStreamCaptureModeRelaxed}) {
    printf("mode %d\n", mode);
    begin(first, mode);
    SHOW(cudaMalloc(&spare, 4));
    end(first);
    begin(first, mode);
    std::thread([] { SHOW(cudaMalloc(&spare, 4)); }).join();
    end(first);
    begin(first, mode);
    std::thread([] { SHOW(cudaDeviceSynchronize()); }).join();
    end(first);
    begin(first, mode);
    std::thread([] { SHOW(cudaStreamEndCapture(first, &graph)); }).join();
    end(first);
  }
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  DURING(first, cudaMalloc(&spare, 4));
  cudaThreadExchangeStreamCaptureMode(&mode);
  printf("exchanged %d\n", mode);
}

// A library adds a node of its own to a capture, and nothing runs until the launch.
void addByHand() {
  cudaMemset(device, 0, 4);
  cudaDeviceSynchronize();
  begin(first);
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* last;
  size_t count;
  cudaStreamGetCaptureInfo(first, &status, nullptr, &graph, &last, nullptr, &count);
  int amount = 20;
  void* arguments[] = {&device, &amount};
  cudaKernelNodeParams kernel = {(void*)add, 1, 1, 0, arguments};
  cudaGraphNode_t node;
  SHOW(cudaGraphAddKernelNode(&node, graph, last, count, &kernel));
  SHOW(cudaStreamUpdateCaptureDependencies(first, &node, nullptr, 1,
                                           cudaStreamSetCaptureDependencies));
  SHOW(cudaGraphDestroy(graph));
  cudaMemcpyAsync(pinned, device, 4, cudaMemcpyDeviceToHost, first);
  end(first);
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, 0);
  cudaDeviceSynchronize();
  printf("followed %zu node, sum %d\n", count, *pinned);
}

int main() {
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&outside);
  cudaMalloc(&device, 16);
  cudaMallocHost(&pinned, 4);
  add<<<1, 1>>>(device, 0);
  cudaEventRecord(outside, second);
  cudaDeviceSynchronize();
  callsDuringCapture();
  forks();
  modes();
  addByHand();
}
