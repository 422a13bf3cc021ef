// What test_api.py runs, where Smelt need not behave as CUDA does: the first argument names a
// scenario.
#include <nvToolsExtCudaRt.h>
#include <nvml.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>
#include <nvtx3/nvtx3.hpp>
#include <set>
#include <string>
#include <thread>
#include <vector>

__global__ void addOne(int* value) { ++*value; }

namespace {

void show(cudaError_t status) { printf("%s\n", cudaGetErrorName(status)); }

cudaGraph_t capture(void (*issue)(cudaStream_t)) {
  cudaGraph_t graph = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  issue(cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  return graph;
}

void launch(cudaGraph_t graph) {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, nullptr);
  cudaDeviceSynchronize();
}

int* device = nullptr;
int ordinary = 0;

void issueAroundHostFunction(cudaStream_t stream) {
  const cudaHostFn_t slowlySet = [](void*) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ordinary = 41;
  };
  cudaLaunchHostFunc(stream, slowlySet, nullptr);
  cudaMemcpyAsync(device, &ordinary, sizeof ordinary, cudaMemcpyHostToDevice, stream);
  addOne<<<1, 1, 0, stream>>>(device);
  cudaMemcpyAsync(&ordinary, device, sizeof ordinary, cudaMemcpyDeviceToHost, stream);
}

void ordinaryMemoryInGraph() {
  cudaMalloc(&device, sizeof ordinary);
  launch(capture(issueAroundHostFunction));
  printf("%d\n", ordinary);
}

void dot() {
  cudaMalloc(&device, sizeof ordinary);
  show(cudaGraphDebugDotPrint(capture(issueAroundHostFunction), "/dev/stdout", 0));
}

void widePattern() {
  constexpr size_t width = 20001;
  constexpr size_t pitch = width + 3;
  constexpr size_t height = 5;
  std::vector<int> words(pitch * (height + 1));
  cudaMalloc(&device, words.size() * sizeof(int));
  cudaMemset(device, 0, words.size() * sizeof(int));
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  const cudaMemsetParams fill = {device, pitch * sizeof(int), 0x01020304, 4, width, height};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
  launch(graph);
  cudaMemcpy(words.data(), device, words.size() * sizeof(int), cudaMemcpyDeviceToHost);
  int wrong = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    wrong += words[i] != (i % pitch < width && i / pitch < height ? 0x01020304 : 0);
  }
  printf("%d wrong\n", wrong);
}

void issueTemporaries(cudaStream_t stream) {
  std::set<int*> addresses;
  for (int round = 0; round < 50; ++round) {
    cudaMallocAsync(&device, 1 << 20, stream);
    addresses.insert(device);
    addOne<<<1, 1, 0, stream>>>(device);
    cudaFreeAsync(device, stream);
  }
  printf("%zu\n", addresses.size());
}

void reuse() {
  issueTemporaries(nullptr);
  show(cudaFreeAsync(device, nullptr));
  cudaGraph_t graph = capture(issueTemporaries);
  size_t held = 0;
  size_t left = 0;
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &held);
  cudaGraphDestroy(graph);
  cudaDeviceSynchronize();
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &left);
  printf("%zu %zu\n", held, left);
}

/// Graphs, their memory and an open capture all go with the context.
void reset() {
  cudaGraph_t graph = capture(issueTemporaries);
  cudaUserObject_t object = nullptr;
  cudaUserObjectCreate(&object, new int, 1, cudaUserObjectNoDestructorSync);
  cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  launch(graph);
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&device, 4, cudaStreamPerThread);
  show(cudaDeviceReset());
  show(cudaGraphDestroy(graph));
  ordinaryMemoryInGraph();
}

void cluster() {
  cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config = {2, 1, 0, nullptr, &size, 1};
  show(cudaLaunchKernelEx(&config, addOne, nullptr));
}

void betweenProcesses() {
  cudaIpcMemHandle_t handle;
  cudaMalloc(&device, 4);
  show(cudaIpcGetMemHandle(&handle, device));
}

void nvml() {
  NVTX3_FUNC_RANGE();
  const nvtx3::scoped_range range{"nvml", nvtx3::rgb{1, 2, 3}, nvtx3::payload{4}};
  nvtxRangePush("queries");
  nvtxNameCudaStream(nullptr, "default");
  cudaDeviceProp properties;
  char text[NVML_DEVICE_UUID_BUFFER_SIZE];
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetPCIBusId(text, sizeof text, 0);
  nvmlDevice_t byBus = nullptr;
  nvmlDevice_t byUuid = nullptr;
  puts(nvmlErrorString(nvmlDeviceGetHandleByPciBusId(text, &byBus)));
  nvmlInit();
  puts(nvmlErrorString(nvmlDeviceGetHandleByPciBusId("ff:1f.0", &byBus)));
  nvmlDeviceGetHandleByPciBusId(text, &byBus);
  nvmlDeviceGetUUID(byBus, text, sizeof text);
  nvmlDeviceGetHandleByUUID(text, &byUuid);
  nvmlDeviceGetName(byUuid, text, sizeof text);
  nvmlMemory_t memory = {};
  unsigned number = 0;
  nvmlDeviceGetMemoryInfo(byUuid, &memory);
  nvmlDeviceGetClockInfo(byUuid, NVML_CLOCK_MEM, &number);
  printf("%d %d %d\n", strncmp(text, properties.name, sizeof text - 1) == 0,
         memory.used + memory.free == properties.totalGlobalMem,
         int(number) * 1000 == properties.memoryClockRate);
  puts(nvmlErrorString(nvmlDeviceGetName(byUuid, text, 2)));
  puts(nvmlErrorString(nvmlDeviceGetPowerUsage(byUuid, &number)));
  nvmlShutdown();
  puts(nvmlErrorString(nvmlShutdown()));
  nvtxRangePop();
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> scenarios = {
      {"ordinary-memory-in-graph", ordinaryMemoryInGraph},
      {"dot", dot},
      {"wide-pattern", widePattern},
      {"reuse", reuse},
      {"reset", reset},
      {"cluster", cluster},
      {"between-processes", betweenProcesses},
      {"nvml", nvml},
  };
  scenarios.at(count > 1 ? arguments[1] : "")();
}
