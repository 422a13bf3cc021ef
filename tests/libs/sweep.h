// The frame of a seeded sweep over a library's shapes and modes, which nvcc and smeltcc both build.
//
// Each case prints one line: its name, its choices, and its results. sweeps.py compares the lines
// with those that NVIDIA's library gave. A case's choices depend on its name alone, so any slice
// can be run by itself. Draw one choice a statement: compilers order a call's arguments
// differently.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <library_types.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <vector>

namespace sweep {

inline void must(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "sweep: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

class Random {
 public:
  explicit Random(const std::string& seed) {
    for (const char letter : seed) state_ = (next() << 16) + state_ + letter;
  }
  /// From `low` to `high`, both included.
  int between(int low, int high) { return low + static_cast<int>(next() % (high - low + 1)); }
  double uniform(double low, double high) { return low + (high - low) * next() / 4294967296.0; }

 private:
  /// SplitMix64, which gives neighbouring seeds unrelated draws.
  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    return (bits ^ bits >> 27) * 0x94d049bb133111eb >> 32;
  }

  uint64_t state_ = 0;
};

inline bool isComplex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

/// Calls `use` with a value of the type of one real number of `type`.
template <class Use>
auto withNumberOf(cudaDataType type, const Use& use) {
  if (type == CUDA_R_64F || type == CUDA_C_64F) return use(double());
  if (type == CUDA_R_16F) return use(__half());
  if (type == CUDA_R_16BF) return use(__nv_bfloat16());
  if (type == CUDA_R_32I) return use(int32_t());
  if (type == CUDA_R_8I) return use(int8_t());
  return use(float());
}

inline size_t bytesOf(cudaDataType type) {
  return withNumberOf(type, [](auto number) { return sizeof number; }) * (isComplex(type) ? 2 : 1);
}

/// `numbers` as elements of `type`. Two make a complex one.
inline std::vector<char> encode(cudaDataType type, const std::vector<double>& numbers) {
  return withNumberOf(type, [&](auto number) {
    std::vector<decltype(number)> typed;
    for (const double value : numbers) typed.push_back(static_cast<decltype(number)>(value));
    const char* bytes = reinterpret_cast<const char*>(typed.data());
    return std::vector<char>(bytes, bytes + typed.size() * sizeof number);
  });
}

inline std::vector<double> decode(cudaDataType type, const std::vector<char>& bytes) {
  return withNumberOf(type, [&](auto number) {
    const auto* typed = reinterpret_cast<const decltype(number)*>(bytes.data());
    std::vector<double> numbers(bytes.size() / sizeof number);
    for (size_t i = 0; i < numbers.size(); i++) numbers[i] = static_cast<double>(typed[i]);
    return numbers;
  });
}

/// Device memory, which lasts as long as its case. It passes for a pointer of any type.
struct Array {
  void* data;
  cudaDataType type;
  size_t bytes;

  template <class Element>
  operator Element*() const {
    return static_cast<Element*>(data);
  }
  /// The part from element `first` on.
  Array from(size_t first) const {
    const size_t skipped = first * bytesOf(type);
    return {static_cast<char*>(data) + skipped, type, bytes - skipped};
  }
  std::vector<double> read() const {
    std::vector<char> copy(bytes);
    must(cudaDeviceSynchronize());
    must(cudaMemcpy(copy.data(), data, bytes, cudaMemcpyDeviceToHost));
    return decode(type, copy);
  }
};

class Case : public Random {
 public:
  Case(const std::string& family, int number)
      : Random(family + "/" + std::to_string(number)),
        number(number),
        choices_(family + "/" + std::to_string(number)) {}
  Case(const Case&) = delete;
  ~Case() {
    std::printf("%s%s\n", choices_.c_str(), results_.c_str());
    std::fflush(stdout);
    for (void* memory : allocations_) must(cudaFree(memory));
  }

  /// Counts from 0 within the family.
  const int number;

  /// Shows a choice in the case's line.
  template <class Value>
  Value note(const char* name, Value value) {
    char text[64];
    std::snprintf(text, sizeof text, " %s=%g", name, static_cast<double>(value));
    choices_ += text;
    return value;
  }
  int choose(const char* name, int low, int high) { return note(name, between(low, high)); }
  template <class Value>
  Value choose(const char* name, std::initializer_list<Value> values) {
    return note(name, values.begin()[between(0, static_cast<int>(values.size()) - 1)]);
  }

  Array array(cudaDataType type, const std::vector<double>& numbers) {
    const std::vector<char> bytes = encode(type, numbers);
    void* memory = allocate(bytes.size());
    must(cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    must(cudaDeviceSynchronize());
    return {memory, type, bytes.size()};
  }
  /// Multiples of 1/64, which every floating type holds exactly if they are within ±4.
  Array randomArray(cudaDataType type, size_t count, double low = -1, double high = 1) {
    std::vector<double> numbers(count * (isComplex(type) ? 2 : 1));
    for (double& value : numbers) value = std::round(uniform(low, high) * 64) / 64 + 0.0;
    return array(type, numbers);
  }
  /// For an output that must not be read.
  Array nanArray(cudaDataType type, size_t count) {
    return array(type, std::vector<double>(count * (isComplex(type) ? 2 : 1), NAN));
  }
  void* allocate(size_t bytes) {
    void* memory = nullptr;
    must(cudaMalloc(&memory, bytes + 1));
    allocations_.push_back(memory);
    return memory;
  }

  /// A result that must be the same, such as a status.
  void exact(long long value) { results_ += " | " + std::to_string(value); }

  /// Results that must be the same within `tolerance` times their Euclidean norm. The line has the
  /// tolerance, the norm, and two sums with random weights, to which a NaN or infinity gives 100.
  void close(const std::vector<double>& numbers, double tolerance) {
    Random weights("weights");
    double squares = 0, first = 0, second = 0;
    for (const double value : numbers) {
      const bool isFinite = std::isfinite(value);
      if (isFinite) squares += value * value;
      first += weights.uniform(-1, 1) * (isFinite ? value : 100);
      second += weights.uniform(-1, 1) * (isFinite ? value : 100);
    }
    const int digits = 3 - static_cast<int>(std::log10(tolerance));
    char text[128];
    std::snprintf(text, sizeof text, " | %g %.*g %.*g %.*g", tolerance, digits, std::sqrt(squares),
                  digits, first, digits, second);
    results_ += text;
  }
  void close(const Array& result, double tolerance) { close(result.read(), tolerance); }

 private:
  std::string choices_, results_;
  std::vector<void*> allocations_;
};

struct Family {
  const char* name;
  int count;
  void (*run)(Case&);
  bool isSlow = false;
};

/// Usage: PROGRAM [COUNT [FAMILY]] runs the first COUNT cases of each family that is not slow, or
/// of the one named. With no arguments it runs all.
inline int run(int argc, char** argv, std::initializer_list<Family> families) {
  const long most = argc > 1 ? std::strtol(argv[1], nullptr, 10) : INT32_MAX;
  std::printf("sweep format 1\n");
  for (const Family& family : families) {
    if (argc > 2 ? argv[2] != std::string(family.name) : argc > 1 && family.isSlow) continue;
    for (int number = 0; number < family.count && number < most; number++) {
      Case one(family.name, number);
      family.run(one);
    }
  }
  return 0;
}

}  // namespace sweep
