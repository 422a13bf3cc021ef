// What a library's benchmark shares with library.py: one line for each job that it times.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

/// Ends the program unless a status of the runtime or of a library is success.
inline void must(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "a call failed with status %d\n", status);
  std::exit(1);
}

/// Prints the device's name, and returns the number by which to divide every size.
inline int beginTimings(int argc, char** argv) {
  cudaDeviceProp properties;
  must(cudaGetDeviceProperties(&properties, 0));
  std::printf("%s\n", properties.name);
  return argc > 1 ? std::atoi(argv[1]) : 1;
}

/// An array on the device, of multiples of 1/64 between -1 and 1.
template <class Element>
class Operand {
 public:
  explicit Operand(size_t count) : count_(count) {
    // A prime number of values, repeated, since converting them all would take long.
    std::vector<Element> values(count);
    for (size_t i = 0; i < count; i++) {
      values[i] = i < 65521 ? Element((std::rand() % 129 - 64) / 64.0f) : values[i - 65521];
    }
    must(cudaMalloc(&data_, count * sizeof(Element)));
    must(cudaMemcpy(data_, values.data(), count * sizeof(Element), cudaMemcpyHostToDevice));
  }
  ~Operand() { cudaFree(data_); }
  Operand(const Operand&) = delete;

  operator Element*() const { return data_; }

  /// A sum of squares, in which neighbours have different weights.
  double checksum() const {
    std::vector<Element> values(count_);
    must(cudaMemcpy(values.data(), data_, count_ * sizeof(Element), cudaMemcpyDeviceToHost));
    double sum = 0;
    for (size_t i = 0; i < count_; i += 7)
      sum += (1 + i % 13) * double(values[i]) * double(values[i]);
    return sum;
  }

 private:
  Element* data_ = nullptr;
  size_t count_;
};

/// Prints the median time of `job`, over five rounds of ten, and the checksum of its `result`.
template <class Element, class Job>
void report(const std::string& name, const Operand<Element>& result, const Job& job) {
  constexpr int repeats = 10;
  cudaEvent_t start, stop;
  must(cudaEventCreate(&start)), must(cudaEventCreate(&stop));
  must(job());
  std::vector<float> times(5);
  for (float& time : times) {
    must(cudaEventRecord(start));
    for (int i = 0; i < repeats; i++) must(job());
    must(cudaEventRecord(stop)), must(cudaEventSynchronize(stop));
    must(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(times.begin(), times.end());
  const double checksum = result.checksum();
  const double tolerance = 2e-3 * checksum;  // Half-precision results may be rounded differently.
  std::printf("%s\t%g\t%.9g\t%g\n", name.c_str(), times[2] / repeats, checksum, tolerance);
  must(cudaEventDestroy(start)), must(cudaEventDestroy(stop));
}
