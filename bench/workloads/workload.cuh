// What the workloads share: sizes, data, timing and checksums.
//
// A workload prints the device's name, and then a line for each job that it times: its name, its
// median milliseconds, a checksum, and how far rounding may move that. Its one argument divides the
// work. A job gives the same result however often it runs.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <type_traits>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

inline int blocksFor(int count, int perBlock) { return (count + perBlock - 1) / perBlock; }

class Workload {
 public:
  Workload(int argc, char** argv) : shrink_(argc > 1 ? std::max(std::atoi(argv[1]), 1) : 1) {
    cudaDeviceProp properties;
    check(cudaGetDeviceProperties(&properties, 0));
    std::printf("%s\n", properties.name);
  }

  /// Scales down a size on whose `power` the work depends.
  int size(int full, int power = 1, int multiple = 1) const {
    const double scaled = full / std::pow(shrink_, 1.0 / power);
    return std::max(static_cast<int>(std::lround(scaled / multiple)), 1) * multiple;
  }

 private:
  int shrink_;
};

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(int size) : size_(size) { check(cudaMalloc(&data_, bytes())); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  operator T*() const { return data_; }
  int size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

 private:
  T* data_ = nullptr;
  int size_;
};

__host__ __device__ inline unsigned randomBits(unsigned index, unsigned seed) {
  unsigned bits = (index + 1) * 0x9e3779b1u + seed * 0x7feb352du;
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

/// Between -1 and 1, and made without rounding, so that every build has the same input.
__host__ __device__ inline float randomReal(unsigned index, unsigned seed) {
  return (randomBits(index, seed) >> 8) * 0x1p-23f - 1;
}

template <class T>
__global__ void fillRandomKernel(T* values, int count, unsigned seed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  if constexpr (std::is_integral_v<T>) {
    values[i] = randomBits(i, seed);
  } else {
    values[i] = randomReal(i, seed);
  }
}

template <class T>
void fillRandom(DeviceArray<T>& array, unsigned seed) {
  fillRandomKernel<T><<<blocksFor(array.size(), 256), 256>>>(array, array.size(), seed);
}

/// The row offsets of a sparse matrix or a graph, whose rows have from `least` to `most` entries.
inline std::vector<int> randomOffsets(int rows, int least, int most) {
  std::vector<int> offsets(rows + 1);
  for (int row = 0; row < rows; ++row)
    offsets[row + 1] = offsets[row] + least + randomBits(row, 0) % (most - least + 1);
  return offsets;
}

struct Checksum {
  double value;
  double tolerance;
};

/// Calls `visit(index, value)` on the host for the array's bytes, read as values of type `As`.
template <class As, class T, class Visit>
void forEachValue(const DeviceArray<T>& array, Visit visit) {
  const As* values = reinterpret_cast<const As*>(static_cast<const T*>(array));
  const size_t count = array.bytes() / sizeof(As);
  std::vector<As> part(std::min<size_t>(count, 1 << 20));
  for (size_t start = 0; start < count; start += part.size()) {
    const size_t length = std::min(part.size(), count - start);
    check(cudaMemcpy(part.data(), values + start, length * sizeof(As), cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < length; ++i) visit(start + i, part[i]);
  }
}

/// Changes if any word does.
template <class T>
Checksum exactChecksum(const DeviceArray<T>& array) {
  unsigned sum = 0;
  forEachValue<unsigned>(array, [&](size_t i, unsigned word) { sum += randomBits(word, i); });
  return {static_cast<double>(sum), 0};
}

/// A sum with random signs. It is about as large as the values' norm, so errors in a few values, or
/// values out of place, are not lost in it. `error` is the most that rounding changes a typical
/// value by, as a fraction.
template <class Real, class T>
Checksum realChecksum(const DeviceArray<T>& array, double error) {
  double sum = 0, squares = 0;
  forEachValue<Real>(array, [&](size_t i, double value) {
    sum += value * (static_cast<int>(randomBits(i, 0) & 2) - 1);
    squares += value * value;
  });
  return {sum, error * std::sqrt(squares)};
}

inline void report(const char* name, double milliseconds, Checksum checksum) {
  std::printf("%s\t%g\t%.17g\t%g\n", name, milliseconds, checksum.value, checksum.tolerance);
}

inline double hostMilliseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(now).count();
}

/// The median of what `sample` returns, over at least three calls and a tenth of a second.
template <class Sample>
double medianOf(Sample sample) {
  std::vector<double> times;
  const double end = hostMilliseconds() + 100;
  while (times.size() < 3 || hostMilliseconds() < end) times.push_back(sample());
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Runs a job until its code is loaded and the device's clock is up. Returns a run's milliseconds.
template <class Job>
double warmUp(Job job) {
  double start = 0, end = 0;
  for (int run = 0; run < 2 || hostMilliseconds() < end; ++run) {
    start = hostMilliseconds();
    job();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    if (run == 0) end = hostMilliseconds() + 30;
  }
  return hostMilliseconds() - start;
}

/// A job's milliseconds between events. A short one is repeated, so that the events count little.
template <class Job>
double timeOnDevice(Job job) {
  const int repeats = std::ceil(5 / std::max(warmUp(job), 0.1));
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const double median = medianOf([&] {
    check(cudaEventRecord(start));
    for (int repeat = 0; repeat < repeats; ++repeat) job();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds / repeats;
  });
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return median;
}

/// A job's milliseconds on the host's clock, until the device has finished it.
template <class Job>
double timeOnHost(Job job) {
  warmUp(job);
  return medianOf([&] {
    const double start = hostMilliseconds();
    job();
    check(cudaDeviceSynchronize());
    return hostMilliseconds() - start;
  });
}
