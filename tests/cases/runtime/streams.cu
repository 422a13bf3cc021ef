// Stream order, host functions, events, and several host threads at once.
#include <atomic>
#include <thread>
#include <vector>

#include "show.h"

__global__ void append(unsigned* value, unsigned digit) { *value = *value * 10 + digit; }

static std::atomic<bool> gateIsOpen;
static unsigned *value, *pinned;

static void waitForGate(void*) {
  while (!gateIsOpen) std::this_thread::yield();
}

static void hostFunctions(cudaStream_t stream, cudaStream_t other) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  float milliseconds = -1;
  SHOW(cudaEventQuery(start));
  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamWaitEvent(stream, start));
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));

  cudaEventRecord(start, stream);
  append<<<1, 1, 0, stream>>>(value, 1);
  cudaMemcpyAsync(pinned, value, 4, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, waitForGate, nullptr);
  cudaLaunchHostFunc(stream, [](void*) { *pinned = *pinned * 10 + 2; }, nullptr);
  cudaMemcpyAsync(value, pinned, 4, cudaMemcpyHostToDevice, stream);
  cudaEventRecord(end, stream);
  cudaStreamWaitEvent(other, end);
  append<<<1, 1, 0, other>>>(value, 3);
  cudaMemcpyAsync(pinned, value, 4, cudaMemcpyDeviceToHost, other);
  cudaStreamAddCallback(
      other, [](cudaStream_t, cudaError_t status, void*) { printf("%d %u\n", status, *pinned); },
      nullptr, 0);

  SHOW(cudaEventSynchronize(start));
  SHOW(cudaStreamQuery(stream));
  SHOW(cudaStreamQuery(other));
  SHOW(cudaEventQuery(end));
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
  cudaStreamQuery(stream);
  SHOW(cudaGetLastError());
  gateIsOpen = true;
  SHOW(cudaStreamSynchronize(other));
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
  printf("time passed %d\n", milliseconds > 0);
  SHOW(cudaEventDestroy(start));
}

static void defaultStreams(cudaStream_t blocking) {
  append<<<1, 1, 0, blocking>>>(value, 4);
  append<<<1, 1>>>(value, 5);
  append<<<1, 1, 0, cudaStreamPerThread>>>(value, 6);
  append<<<1, 1, 0, cudaStreamLegacy>>>(value, 7);
  cudaMemcpyAsync(pinned, value, 4, cudaMemcpyDeviceToHost, blocking);
  cudaStreamDestroy(blocking);
  while (cudaStreamQuery(0) == cudaErrorNotReady) std::this_thread::yield();
  cudaDeviceSynchronize();
  printf("default streams %u\n", *pinned);
}

static void misuse(cudaStream_t stream) {
  cudaStream_t unmade;
  cudaEvent_t event;
  unsigned flags = 0;
  SHOW(cudaStreamGetFlags(stream, &flags));
  printf("flags %u\n", flags);
  SHOW(cudaStreamCreate(nullptr));
  SHOW(cudaStreamCreateWithFlags(&unmade, 8));
  SHOW(cudaStreamDestroy(0));
  SHOW(cudaEventCreateWithFlags(&event, 0x100));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  SHOW(cudaStreamWaitEvent(stream, nullptr));
}

static unsigned workAlone(unsigned seed) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  for (int round = 0; round < 20; ++round) {
    unsigned* own;
    cudaMalloc(&own, sizeof *own);
    cudaMemcpyAsync(own, &seed, sizeof seed, cudaMemcpyHostToDevice, stream);
    for (unsigned digit = 0; digit < 5; ++digit) append<<<1, 1, 0, stream>>>(own, digit + seed);
    cudaMemcpyAsync(&seed, own, sizeof seed, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    cudaFree(own);
  }
  cudaStreamDestroy(stream);
  return cudaGetLastError() == cudaSuccess ? seed : 0;
}

int main() {
  cudaStream_t blocking, independent;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaMalloc(&value, sizeof *value);
  cudaMallocHost(&pinned, sizeof *pinned);
  cudaMemset(value, 0, sizeof *value);
  hostFunctions(blocking, independent);
  defaultStreams(blocking);
  misuse(independent);

  cudaSetDevice(99);  // The last error is this thread's own.
  std::vector<unsigned> results(4);
  std::vector<std::thread> threads;
  for (unsigned i = 0; i < 4; ++i) threads.emplace_back([&, i] { results[i] = workAlone(i); });
  for (std::thread& thread : threads) thread.join();
  printf("threads %u %u %u %u\n", results[0], results[1], results[2], results[3]);
  SHOW(cudaGetLastError());
}
