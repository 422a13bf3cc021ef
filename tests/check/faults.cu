// Runs the faulty program that its argument names. test_check.py finds lines by the @ in them.
#include <cooperative_groups.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include "helpers.cuh"

__device__ int table[10], nextTable[10];
__constant__ int weights[4], nextWeights[4];
__managed__ int tallies[64], nextTallies[64];
__device__ int* kept;

__global__ void fill(int* data, int last) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= last) data[i] = i;  // @fill
}

__global__ void unusedRead(const char* text, int index) {
  const char unused = text[index];  // @unusedRead
  (void)unused;
}

__global__ void throughHeader(int* data) {
  put(data, threadIdx.y * 4 + threadIdx.x, 1);  // @throughHeader
}

__global__ void count(int* bins) {
  atomicAdd(&bins[threadIdx.x], 1);  // @count
}

__global__ void copy(char* to, const char* from, int bytes) {
  memcpy(to, from, bytes);  // @copy
}

__global__ void angles(float* out) {
  sincosf(threadIdx.x, out, &out[threadIdx.x + 1]);  // @angles
}

__global__ void assembly(int* data) {
  asm volatile("st.global.u32 [%0], 1;" ::"l"(data + threadIdx.x));  // @assembly
}

__global__ void variables(int* out) {
  table[threadIdx.x] = 1;                      // @table
  out[0] = weights[min(threadIdx.x, 4)];       // @weights
  tallies[54 + threadIdx.x] = nextWeights[0];  // @tallies
  if (threadIdx.x == 0) out[1] = nextTable[0] + nextTallies[0];
}

__global__ void sharedArrays(int* out, int far) {
  __shared__ int first[32], second[1024];
  second[threadIdx.x] = 0;
  first[threadIdx.x == 5 ? far : threadIdx.x] = 1;  // @first
  __syncthreads();
  const int* either = far > 0 ? first : second;
  out[threadIdx.x] = either[threadIdx.x + 1];  // @either
}

__global__ void dynamicShared(char* out) {
  extern __shared__ char bytes[];
  bytes[threadIdx.x] = 1;  // @dynamicShared
  out[0] = 0;
}

__device__ int last(const int* values, int count) {
  return values[count];  // @last
}

struct Row {
  int values[3];
};

__global__ void locals(int* out, Row row) {
  int few[4] = {1, 2, 3, 4}, more[4] = {};
  few[threadIdx.x] = 0;             // @few
  out[0] = last(more, 4);           // @more
  out[1] = row.values[few[3] - 1];  // @row
  const int* either = row.values[0] == 0 ? few : more;
  out[2] = either[threadIdx.x];  // @eitherLocal
}

__global__ void vectors(const float* in, float4* out) {
  const float4 four = *reinterpret_cast<const float4*>(in + threadIdx.x * 2);  // @vectors
  out[threadIdx.x] = four;
}

__global__ void sharedDoubles() {
  __shared__ double room[8];
  *reinterpret_cast<double*>(reinterpret_cast<char*>(room) + 12) = 1;  // @sharedDoubles
}

template <class Vector>
__global__ void sharedVectors(Vector* out) {
  __shared__ float tile[9];
  *out = reinterpret_cast<Vector&>(tile[threadIdx.x]);  // @sharedVectors
}

__global__ void heap() {
  kept = new int[3];
  kept[3] = 1;  // @heapEnd
  delete[] kept;
  int* again = new int[3];
  again[0] = kept[0];  // @heapFreed
  free(kept);          // @heapTwice
}

__global__ void search(const int* data, int* found) {
  int i = 0;
  while (data[i] != 7) ++i;  // @search
  *found = i;
}

__global__ void reverse(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;             // @reverseWrite
  data[threadIdx.x] = tile[63 - threadIdx.x];  // @reverseRead
}

__global__ void overwrite(int* data) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  data[threadIdx.x] = tile[threadIdx.x / 33 * 63];  // @overwriteRead
  __syncwarp();
  if (threadIdx.x == 40) tile[0] = 0;  // @overwriteWrite
}

__global__ void elect(int* data) {
  __shared__ int winner;
  if (threadIdx.x % 40 == 3) winner = threadIdx.x;  // @elect
  __syncthreads();
  *data = winner;
}

__global__ void halfWarps(int* data) {
  __shared__ int tile[32];
  tile[threadIdx.x] = threadIdx.x;  // @halfWrite
  __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
  data[threadIdx.x] = tile[threadIdx.x ^ 1];
  data[threadIdx.x] += tile[threadIdx.x ^ 16];  // @halfRead
}

__global__ void countEarly() {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;  // @countReset
  atomicAdd(&total, 1);             // @countEarly
}

__global__ void volatileAcrossWarps(int* data) {
  __shared__ volatile int tile[64];
  tile[threadIdx.x] = threadIdx.x;             // @volatileWrite
  data[threadIdx.x] = tile[threadIdx.x ^ 32];  // @volatileRead
}

__global__ void skipBarrier(int* data, int limit) {
  if (threadIdx.x < limit) __syncthreads();  // @skipBarrier
  data[threadIdx.x] = 1;
}

__global__ void twoBarriers(int* data) {
  if (threadIdx.x < 32) {
    __syncthreads();  // @oneArm
  } else {
    __syncthreads();  // @otherArm
  }
}

__global__ void unevenLoop(int* data) {
  for (int i = threadIdx.x; i < 96; i += blockDim.x) {
    data[i] = i;
    cooperative_groups::this_thread_block().sync();  // @unevenLoop
  }
  __syncthreads();  // @afterLoop
}

__global__ void agreeThenDiffer(int* out) {
  __shared__ int value;
  if (threadIdx.x % 40 == 0) value = 1;  // @agree
  if (threadIdx.x == 40) value = 2;      // @differ
  __syncthreads();
  *out = value;
}

__global__ void laterRound(int* out) {
  for (int round = 0; round <= threadIdx.x / 35; ++round) {
    out[threadIdx.x] += __shfl_xor_sync(0xffffffff, round, 1);  // @laterRound
  }
  out[threadIdx.x] += __shfl_xor_sync(0xffffffff, 1, 1);  // @afterRounds
}

__global__ void rowsOfOneWarp(int* out) {
  if (threadIdx.y == 0) {
    out[threadIdx.x] = __ballot_sync(0xffffffff, true);  // @firstRow
  } else {
    atomicOr(out + 16, __ballot_sync(0xffffffff, threadIdx.x % 2));  // @secondRow
  }
}

template <class T = int>
T* onDevice(size_t count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

/// Frees memory after a proper use, and uses it again once its successor is there.
void useAfter(const std::function<int*()>& allocate, const std::function<void(int*)>& release) {
  int* data = allocate();
  fill<<<1, 32>>>(data, 31);
  release(data);
  allocate();
  fill<<<1, 32>>>(data, 0);
}

int* fromPool() {
  int* data = nullptr;
  cudaMallocAsync(&data, 100 * sizeof(int), nullptr);
  return data;
}

void device() {
  int* data = onDevice(128);
  int* next = onDevice(128);
  fill<<<3, 50>>>(data, 128);
  int first = -1;
  cudaMemcpy(&first, next, sizeof first, cudaMemcpyDeviceToHost);
  printf("the neighbour holds %d\n", first);
}

void managed() {
  int* data = nullptr;
  cudaMallocManaged(&data, 40);
  fill<<<1, 32>>>(data - 1, 10);
}

int* pinned() {
  int* data = nullptr;
  cudaMallocHost(&data, 100 * sizeof(int));
  return data;
}

void registered() {
  static int data[20];
  cudaHostRegister(data, 10 * sizeof(int), 0);
  fill<<<1, 32>>>(data, 10);
}

void pitched() {
  char* rows = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&rows, &pitch, 100, 2);
  unusedRead<<<1, 1>>>(rows, 2 * pitch);
}

void symbol() {
  int* data = nullptr;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&data), table);
  fill<<<1, 32>>>(data, 10);
}

void host() {
  std::string text(100, 'x');
  fill<<<1, 32>>>(reinterpret_cast<int*>(text.data()), 0);
  cudaDeviceSynchronize();
  printf("the host holds %c\n", text[0]);
}

void freedInGraph() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  int* data = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&data, 400, stream);
  count<<<1, 32, 0, stream>>>(data);
  cudaFreeAsync(data, stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  cudaGraphLaunch(runnable, stream);
  fill<<<1, 1, 0, stream>>>(data, 0);
}

int main(int, char** argv) {
  int* out = onDevice(128);
  const std::map<std::string, std::function<void()>> programs = {
      {"device", device},
      {"managed", managed},
      {"registered", registered},
      {"pitched", pitched},
      {"symbol", symbol},
      {"host", host},
      {"freedInGraph", freedInGraph},
      {"null", [] { fill<<<1, 2>>>(nullptr, 0); }},
      {"pinned", [] { fill<<<1, 128>>>(pinned(), 100); }},
      {"pool", [] { fill<<<1, 128>>>(fromPool(), 100); }},
      {"byte", [] { unusedRead<<<1, 1>>>(onDevice<char>(7), 7); }},
      {"far", [] { unusedRead<<<1, 1>>>(onDevice<char>(7), 2000000000); }},
      {"header", [] { throughHeader<<<1, dim3(4, 3)>>>(onDevice(11)); }},
      {"atomic", [] { count<<<1, 9>>>(onDevice(8)); }},
      {"copy", [] { copy<<<1, 1>>>(onDevice<char>(999999), onDevice<char>(1000000), 1000000); }},
      {"library", [] { angles<<<1, 2>>>(onDevice<float>(2)); }},
      {"assembly", [] { assembly<<<1, 3>>>(onDevice(2)); }},
      {"variables", [=] { variables<<<1, 11>>>(out); }},
      {"shared", [=] { sharedArrays<<<1, 32>>>(out, 200); }},
      {"dynamic", [] { dynamicShared<<<1, 22, 21>>>(onDevice<char>(1)); }},
      {"locals", [=] { locals<<<1, 5>>>(out, {}); }},
      {"vectors", [] { vectors<<<1, 2>>>(onDevice<float>(8), onDevice<float4>(2)); }},
      {"sharedDoubles", [] { sharedDoubles<<<1, 1>>>(); }},
      {"sharedVectors", [] { sharedVectors<<<1, 2>>>(onDevice<float2>(1)); }},
      {"freed", [] { useAfter([] { return onDevice(100); }, cudaFree); }},
      {"freedHost", [] { useAfter(pinned, cudaFreeHost); }},
      {"freedAsync", [] { useAfter(fromPool, [](int* data) { cudaFreeAsync(data, nullptr); }); }},
      {"heap", [] { heap<<<1, 1>>>(); }},
      {"endless", [=] { search<<<1, 1>>>(onDevice(4), out); }},
      {"readWrite", [=] { reverse<<<1, 64>>>(out); }},
      {"writeAfterRead", [=] { overwrite<<<1, 64>>>(out); }},
      {"writeWrite", [=] { elect<<<1, 64>>>(out); }},
      {"halfWarps", [=] { halfWarps<<<1, 32>>>(out); }},
      {"countEarly", [] { countEarly<<<1, 2>>>(); }},
      {"volatile", [=] { volatileAcrossWarps<<<1, 64>>>(out); }},
      {"agreeThenDiffer", [=] { agreeThenDiffer<<<1, 64>>>(out); }},
      {"laterRound", [=] { laterRound<<<1, 64>>>(out); }},
      {"rowsOfOneWarp", [=] { rowsOfOneWarp<<<1, dim3(16, 2)>>>(out); }},
      {"warpSkips", [=] { skipBarrier<<<1, 64>>>(out, 32); }},
      {"lanesSkip", [=] { skipBarrier<<<1, 8>>>(out, 3); }},
      {"twoBarriers", [=] { twoBarriers<<<1, 64>>>(out); }},
      {"unevenLoop", [=] { unevenLoop<<<1, 64>>>(out); }},
  };
  programs.at(argv[1])();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
