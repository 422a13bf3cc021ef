// What test_runtime.py runs: the first argument names a scenario.
#include <cstdio>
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

__global__ void useShared(int* out) {
  extern __shared__ int words[];
  words[threadIdx.x] = *out;
  __syncthreads();
  *out = words[0];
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
  useShared<<<1, 32, 48 * 1024>>>(zeroOnDevice<int>());
  showStatus();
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

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> scenarios = {
      {"plain", plain},
      {"properties", properties},
      {"crash", crash},
      {"large-shared", largeShared},
      {"overflow-log", overflowLog},
      {"call-from-host-function", callFromHostFunction},
      {"exit-while-busy", exitWhileBusy},
      {"exit-while-stuck", exitWhileStuck},
      {"random-transfers", randomTransfers},
  };
  scenarios.at(count > 1 ? arguments[1] : "")();
}
