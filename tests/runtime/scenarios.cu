// What test_runtime.py and test_metal.py run: the first argument names a scenario.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <string>
#include <vector>

__global__ void store(double* out, double value) { *out = value * *out + 1; }

__global__ void printThenStore(int* out) {
  printf("before the crash\n");
  *out = 1;
}

/// Each block fills all of its shared memory, and counts the words that it finds changed.
__global__ void useShared(int count, int* wrong) {
  extern __shared__ int words[];
  const int block = blockIdx.x + gridDim.x * blockIdx.y;
  for (int i = threadIdx.x; i < count; i += blockDim.x) words[i] = i + block;
  __syncthreads();
  for (int i = count - 1 - threadIdx.x; i >= 0; i -= blockDim.x) {
    if (words[i] != i + block) atomicAdd(wrong, 1);
  }
}

__global__ void countBlocks(int* counts) {
  if (threadIdx.x == 0) ++counts[blockIdx.x + gridDim.x * blockIdx.y];
}

__global__ void printLines(int count) {
  for (int i = 0; i < count; ++i) printf("line %d\n", i);
}

__global__ void spinForever(volatile int* flag) {
  while (*flag == 0) {
  }
}

namespace {

void showStatus() {
  const cudaError_t first = cudaGetLastError();
  printf("%s\n", cudaGetErrorName(first != cudaSuccess ? first : cudaDeviceSynchronize()));
}

template <class T>
T* zeroOnDevice() {
  T* pointer = nullptr;
  cudaMalloc(&pointer, sizeof(T));
  cudaMemset(pointer, 0, sizeof(T));
  return pointer;
}

void plain() {
  double* value = zeroOnDevice<double>();
  double result = 0;
  store<<<1, 1>>>(value, 2);
  store<<<1, 1>>>(value, 2);
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  printf("%g ", result);
  showStatus();
}

void properties() {
  cudaDeviceProp is = {};
  int version = 0;
  cudaGetDeviceProperties(&is, 0);
  cudaRuntimeGetVersion(&version);
  printf("%d %d.%d %d %s\n", version, is.major, is.minor, is.multiProcessorCount, is.name);
}

void crash() {
  printThenStore<<<1, 1>>>(nullptr);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaDeviceReset();
  plain();
}

void largeShared() {
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(useShared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  int* counter = zeroOnDevice<int>();
  useShared<<<2, 32, 48 * 1024>>>(12 * 1024, counter);
  useShared<<<dim3(100, 3), 32, bytes>>>(bytes / sizeof(int), counter);
  int wrong = -1;
  cudaMemcpy(&wrong, counter, sizeof wrong, cudaMemcpyDeviceToHost);
  printf("%d bytes, %d wrong ", bytes, wrong);
  showStatus();
}

/// Launches a grid, and says how many of its blocks ran exactly once.
void runBlocks(dim3 grid, int threads) {
  std::vector<int> counts(grid.x * grid.y);
  int* onDevice = nullptr;
  cudaMalloc(&onDevice, counts.size() * sizeof(int));
  cudaMemset(onDevice, 0, counts.size() * sizeof(int));
  countBlocks<<<grid, threads>>>(onDevice);
  cudaMemcpy(counts.data(), onDevice, counts.size() * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%td ", std::count(counts.begin(), counts.end(), 1));
  showStatus();
}

void longGrid() { runBlocks(dim3(20, 30), 256); }

void growingBlocks() {
  for (const int threads : {100, 768, 1024, 32}) runBlocks(1, threads);
}

/// Allocates until that fails, frees it all, and asks for the most in one piece.
void exhaustMemory() {
  constexpr size_t step = 40 << 20;
  size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  std::vector<void*> pieces;
  for (void* piece; cudaMalloc(&piece, step) == cudaSuccess;) pieces.push_back(piece);
  void* more = nullptr;
  printf("%zu %zu %s\n", total, pieces.size(), cudaGetErrorName(cudaMallocHost(&more, step)));
  for (void* piece : pieces) cudaFree(piece);
  cudaGetLastError();
  cudaMalloc(&more, step * pieces.size());
  showStatus();
}

/// Kernels, copies and fills that each need the one before, on buffers that come and go meanwhile.
void dependentCommands() {
  double* value = zeroOnDevice<double>();
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  for (int i = 0; i < 100; ++i) {
    double* next = value + 1;
    if (i % 25 == 0) cudaMalloc(&next, 300 << 20);
    cudaMemsetAsync(next, 0xff, sizeof *next);
    cudaMemcpyAsync(next, value, sizeof *next, cudaMemcpyDeviceToDevice);
    value = next;
    store<<<1, 1>>>(value, 1);
    if (i % 3 == 0) cudaEventRecord(end);
    if (i % 50 == 49) {
      void* passing = nullptr;
      cudaMalloc(&passing, 300 << 20);
      store<<<1, 1>>>(value, 1);
      cudaFree(passing);
    }
  }
  double result = 0;
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  float working = 0, idling = 0;
  cudaEventElapsedTime(&working, start, end);
  cudaEventRecord(start);
  cudaEventSynchronize(start);
  cudaEventElapsedTime(&idling, end, start);
  printf("%g %s ", result, working > 0 && idling >= 0 ? "in order" : "out of order");
  showStatus();
}

/// Fills just over 2 GiB, and shows the bytes around that mark and the end.
void hugeFill() {
  constexpr size_t mark = size_t{1} << 31;
  char* bytes = nullptr;
  cudaMalloc(&bytes, mark + 12);
  cudaMemset(bytes + mark, 'b', 12);
  cudaMemset(bytes, 'a', mark + 8);
  char seen[17] = "";
  cudaMemcpy(seen, bytes + mark - 4, 16, cudaMemcpyDeviceToHost);
  printf("%s ", seen);
  showStatus();
}

void manyRows() {
  constexpr size_t rows = 20'000;
  char* bytes = nullptr;
  cudaMalloc(&bytes, 16 * rows);
  cudaMemset(bytes, 0, 16 * rows);
  cudaMemset2D(bytes, 16, 1, 4, rows);
  cudaMemcpy2D(bytes + 8 * rows + 4, 8, bytes, 16, 4, rows / 2, cudaMemcpyDeviceToDevice);
  std::vector<char> seen(16 * rows);
  cudaMemcpy(seen.data(), bytes, seen.size(), cudaMemcpyDeviceToHost);
  printf("%td ", std::count(seen.begin(), seen.end(), 1));
  showStatus();
}

void acrossAReset() {
  plain();
  cudaDeviceReset();
  plain();
  cudaDeviceReset();
}

void overflowLog() {
  cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096);
  printLines<<<1, 1>>>(1000);
  showStatus();
  printLines<<<1, 1>>>(1);
  showStatus();
}

void callFromHostFunction() {
  cudaLaunchHostFunc(0, [](void*) { showStatus(); }, nullptr);
  showStatus();
}

void exitWhileBusy() {
  double* value = zeroOnDevice<double>();
  for (int i = 0; i < 200; ++i) store<<<1, 1>>>(value, 0);
  printf("leaving\n");
}

void exitWhileStuck() {
  spinForever<<<1, 1>>>(zeroOnDevice<int>());
  printf("leaving\n");
}

/// Copies and fills between device, pinned and ordinary memory, each mirrored on the host.
void randomTransfers() {
  constexpr size_t bytes = 1 << 16;
  std::vector<char> ordinary(bytes);
  std::vector<std::vector<char>> mirrors(3, ordinary);
  char* memories[3] = {nullptr, nullptr, ordinary.data()};
  cudaMalloc(&memories[0], bytes);
  cudaMallocHost(&memories[1], bytes);
  std::mt19937 random(1);
  for (size_t i = 0; i < 3; ++i) {
    for (char& byte : mirrors[i]) byte = static_cast<char>(random());
    cudaMemcpy(memories[i], mirrors[i].data(), bytes, cudaMemcpyDefault);
  }
  int wrong = 0;
  for (int step = 0; step < 600; ++step) {
    const size_t unit = size_t{1} << 2 * (random() % 3);
    const size_t width = 1 + random() % 200;
    const size_t height = random() % 2 ? 1 : random() % 20;
    const size_t to = random() % 3, from = random() % 2 ? 0 : random() % 3;
    const size_t toPitch = (width / unit + 1 + random() % 9) * unit;
    const size_t fromPitch = (width / unit + 1 + random() % 9) * unit;
    const size_t toOffset = random() % 1024 * unit;
    const size_t fromOffset = bytes / 2 + random() % 1024 * unit;
    const bool fills = to != 2 && random() % 3 == 0;
    if (fills) {
      cudaMemset2DAsync(memories[to] + toOffset, toPitch, step, width, height);
    } else {
      cudaMemcpy2DAsync(memories[to] + toOffset, toPitch, memories[from] + fromOffset, fromPitch,
                        width, height, cudaMemcpyDefault);
    }
    for (size_t i = 0; i < width * height; ++i) {
      mirrors[to][toOffset + i / width * toPitch + i % width] =
          fills ? step : mirrors[from][fromOffset + i / width * fromPitch + i % width];
    }
    std::vector<char> seen(bytes);
    cudaMemcpy(seen.data(), memories[to], bytes, cudaMemcpyDefault);
    wrong += seen != mirrors[to];
  }
  cudaMemcpy(memories[0] + 16, memories[0], bytes - 16, cudaMemcpyDeviceToDevice);
  cudaMemcpy(ordinary.data(), memories[0] + 16, bytes - 16, cudaMemcpyDeviceToHost);
  wrong += memcmp(ordinary.data(), mirrors[0].data(), bytes - 16) != 0;
  printf("%d wrong ", wrong);
  showStatus();
}

/// Copies that take several pieces and threads: one odd row, many short rows, and a few long ones.
void largeTransfers() {
  constexpr size_t bytes = 6 << 20;
  std::vector<unsigned char> source(bytes);
  std::generate(source.begin(), source.end(), std::minstd_rand(1));
  char* onDevice = nullptr;
  cudaMalloc(&onDevice, bytes);
  int wrong = 0;
  for (const size_t width : {bytes - 21, size_t{1001}, size_t{700'001}}) {
    const size_t pitch = width + 7, height = (bytes - 3) / (pitch + 5);
    std::vector<unsigned char> seen(bytes), expected(bytes);
    cudaMemcpy2D(onDevice + 3, pitch + 5, source.data(), pitch, width, height, cudaMemcpyDefault);
    cudaMemcpy2D(seen.data(), width + 1, onDevice + 3, pitch + 5, width, height, cudaMemcpyDefault);
    for (size_t row = 0; row < height; ++row)
      memcpy(&expected[row * (width + 1)], &source[row * pitch], width);
    wrong += seen != expected;
  }
  printf("%d wrong ", wrong);
  showStatus();
}

/// Each stream counts for itself, and every so often takes over the next one's count.
void interleavedStreams() {
  constexpr int count = 3;
  cudaStream_t streams[count];
  cudaEvent_t events[count];
  double* values[count];
  for (int i = 0; i < count; ++i) {
    cudaStreamCreate(&streams[i]);
    cudaEventCreateWithFlags(&events[i], cudaEventDisableTiming);
    values[i] = zeroOnDevice<double>();
  }
  for (int round = 0; round < 20; ++round) {
    for (int i = 0; i < 3 * count; ++i)
      store<<<1, 1, 0, streams[i % count]>>>(values[(i + round) % count], 1);
    for (int i = 0; i < count; ++i) cudaEventRecord(events[i], streams[i]);
    for (int i = 0; i < count; ++i) cudaStreamWaitEvent(streams[i], events[(i + 1) % count]);
  }
  for (double* value : values) {
    double result = 0;
    cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
    printf("%g ", result);
  }
  showStatus();
}

void timeline() {
  std::vector<int> counts(1 << 19);
  const size_t bytes = counts.size() * sizeof(int);
  int* onDevice = nullptr;
  cudaStream_t stream;
  cudaMalloc(&onDevice, bytes);
  cudaStreamCreate(&stream);
  cudaMemcpy(onDevice, counts.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemsetAsync(onDevice, 0, 64, stream);
  for (int i = 0; i < 2; ++i) countBlocks<<<dim3(3, 2), 32, 16, stream>>>(onDevice);
  cudaMemcpy(counts.data(), onDevice, 24, cudaMemcpyDeviceToHost);
}

void timelineCutShort() {
  timeline();
  _Exit(0);
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> scenarios = {
      {"plain", plain},
      {"properties", properties},
      {"crash", crash},
      {"large-shared", largeShared},
      {"long-grid", longGrid},
      {"growing-blocks", growingBlocks},
      {"exhaust-memory", exhaustMemory},
      {"dependent-commands", dependentCommands},
      {"huge-fill", hugeFill},
      {"many-rows", manyRows},
      {"across-a-reset", acrossAReset},
      {"overflow-log", overflowLog},
      {"call-from-host-function", callFromHostFunction},
      {"exit-while-busy", exitWhileBusy},
      {"exit-while-stuck", exitWhileStuck},
      {"random-transfers", randomTransfers},
      {"large-transfers", largeTransfers},
      {"interleaved-streams", interleavedStreams},
      {"timeline", timeline},
      {"timeline-cut-short", timelineCutShort},
  };
  scenarios.at(count > 1 ? arguments[1] : "")();
}
