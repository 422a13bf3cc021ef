// What test_stress.py runs: the first argument names a scenario, and the second gives its size.
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

using Count = unsigned long long;

/// The result depends on the order of the launches, and on every argument.
__host__ __device__ Count mixed(Count state, Count value) { return state * 31 + value; }

__global__ void mix(Count* state, Count value) { *state = mixed(*state, value); }

__global__ void addToEach(int* values, int amount, int* threadsRun) {
  values[threadIdx.x] += amount;
  atomicAdd(threadsRun, 1);
}

namespace {

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  printf("%s\n", cudaGetErrorName(status));
  exit(1);
}

template <class T>
T* zeroOnDevice(size_t count = 1) {
  T* pointer = nullptr;
  check(cudaMalloc(&pointer, count * sizeof(T)));
  check(cudaMemset(pointer, 0, count * sizeof(T)));
  return pointer;
}

template <class T>
T fetch(const T* pointer) {
  T value;
  check(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

long peakKibibytes() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  usage.ru_maxrss /= 1024;
#endif
  return usage.ru_maxrss;
}

/// Launches without waiting, and shows how the peak of memory grows after the first quarter.
void launchMany(long count, void (*between)(long)) {
  Count* state = zeroOnDevice<Count>();
  Count expected = 0;
  long peak = 0;
  for (long i = 0; i < count; ++i) {
    if (i == count / 4) peak = peakKibibytes();
    mix<<<1, 1>>>(state, i);
    expected = mixed(expected, i);
    between(i);
  }
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  const long growth = peakKibibytes() - peak;
  printf("%s %ld\n", fetch(state) == expected ? "right" : "wrong", growth);
}

void launches(long count) {
  launchMany(count, [](long) {});
}

/// All that is launched while a host function runs has to wait somewhere.
void launchesBehindTheHost(long count) {
  launchMany(count, [](long i) {
    if (i % 1000 == 0) check(cudaLaunchHostFunc(0, [](void*) { usleep(5000); }, nullptr));
  });
}

/// Makes and destroys a stream, an event and memory around a few launches.
bool runRound(int threads, int amount, int* threadsRun) {
  constexpr int launchCount = 10;
  const size_t bytes = threads * sizeof(int);
  std::vector<int> values(threads, 1);
  cudaStream_t stream;
  cudaEvent_t done;
  int* onDevice = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaEventCreate(&done));
  check(cudaMalloc(&onDevice, bytes));
  check(cudaMemcpyAsync(onDevice, values.data(), bytes, cudaMemcpyHostToDevice, stream));
  for (int i = 0; i < launchCount; ++i)
    addToEach<<<1, threads, 0, stream>>>(onDevice, amount, threadsRun);
  check(cudaGetLastError());
  check(cudaMemcpyAsync(values.data(), onDevice, bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaEventRecord(done, stream));
  check(amount % 2 == 0 ? cudaEventSynchronize(done) : cudaStreamSynchronize(stream));
  check(cudaFree(onDevice));
  check(cudaEventDestroy(done));
  check(cudaStreamDestroy(stream));
  return values == std::vector<int>(threads, 1 + launchCount * amount);
}

__device__ int threadsRunInAll;

/// They also race to open the device, to load the module and to build the pipelines.
void eightThreads(long rounds) {
  std::atomic<int> wrong = 0;
  std::atomic<long> peak = 0;
  const auto work = [&](int number) {
    int* threadsRun = nullptr;
    check(cudaGetSymbolAddress(reinterpret_cast<void**>(&threadsRun), threadsRunInAll));
    for (long round = 0; round < rounds; ++round) {
      if (round == rounds / 4) peak = peakKibibytes();
      wrong += !runRound(number % 2 == 0 ? 8 : 32, number * 1000 + round, threadsRun);
    }
  };
  std::vector<std::thread> threads;
  for (int number = 0; number < 8; ++number) threads.emplace_back(work, number);
  for (std::thread& thread : threads) thread.join();
  int total = 0;
  check(cudaMemcpyFromSymbol(&total, threadsRunInAll, sizeof total));
  const bool isRight = wrong == 0 && total == rounds * 10 * 4 * (8 + 32);
  printf("%s %ld\n", isRight ? "right" : "wrong", peakKibibytes() - peak);
}

void expectRefusal(const char* call, cudaError_t status) {
  if (status != cudaErrorMemoryAllocation) printf("%s gave %s\n", call, cudaGetErrorName(status));
  cudaGetLastError();
}

/// Sizes at which arithmetic may overflow, and the least that no machine has.
constexpr size_t hugeSizes[] = {size_t{1} << 44, size_t{1} << 63, SIZE_MAX - 4096, SIZE_MAX};

void tooMuchOnDevice(long) {
  size_t available = 0, total = 0, pitch = 0;
  void* pointer = nullptr;
  check(cudaMemGetInfo(&available, &total));
  expectRefusal("cudaMalloc", cudaMalloc(&pointer, total + 1));
  expectRefusal("cudaMallocPitch", cudaMallocPitch(&pointer, &pitch, 1 << 20, size_t{1} << 44));
  for (const size_t bytes : hugeSizes) {
    expectRefusal("cudaMalloc", cudaMalloc(&pointer, bytes));
    expectRefusal("cudaMallocAsync", cudaMallocAsync(&pointer, bytes, 0));
  }
  launches(4);
}

void tooMuchOnHost(long) {
  void* pointer = nullptr;
  for (const size_t bytes : hugeSizes) {
    expectRefusal("cudaMallocHost", cudaMallocHost(&pointer, bytes));
    expectRefusal("cudaMallocManaged", cudaMallocManaged(&pointer, bytes));
  }
  launches(4);
}

/// Takes pieces, which it never touches, until there are no more, and gives them back. Twice, since
/// as many must be had again. A runtime that grants more than `most` would have the program killed.
void exhaust(size_t most, cudaError_t (*take)(void**, size_t), cudaError_t (*give)(void*)) {
  const size_t step = most / 32;
  size_t counts[2] = {};
  for (size_t& count : counts) {
    std::vector<void*> pieces;
    cudaError_t status = cudaSuccess;
    for (void* piece; pieces.size() <= 32 && (status = take(&piece, step)) == cudaSuccess;)
      pieces.push_back(piece);
    expectRefusal("the last call", status);
    count = pieces.size();
    for (void* piece : pieces) check(give(piece));
  }
  if (counts[0] == 0 || counts[1] < counts[0])
    printf("%zu pieces, and then %zu\n", counts[0], counts[1]);
  launches(4);
}

void exhaustDevice(long) {
  size_t available = 0, total = 0;
  check(cudaMemGetInfo(&available, &total));
  exhaust(total, cudaMalloc, cudaFree);
}

void exhaustPinned(long) {
  exhaust(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), cudaMallocHost, cudaFreeHost);
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)(long)> scenarios = {
      {"launches", launches},
      {"launches-behind-the-host", launchesBehindTheHost},
      {"eight-threads", eightThreads},
      {"too-much-on-device", tooMuchOnDevice},
      {"too-much-on-host", tooMuchOnHost},
      {"exhaust-device", exhaustDevice},
      {"exhaust-pinned", exhaustPinned},
  };
  scenarios.at(count > 1 ? arguments[1] : "")(count > 2 ? atol(arguments[2]) : 0);
}
