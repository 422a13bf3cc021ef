// Evaluates a list of expressions in every thread, and prints a hash of each one's results. With
// any argument, the program prints the results themselves, to find where two devices differ.
#pragma once

#include <cstdio>
#include <cstring>
#include <vector>

using u64 = unsigned long long;

inline u64 randomBits() {
  static u64 state = 1;
  u64 bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* copy = nullptr;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

template <class T>
__device__ u64 bitsOf(T value) {
  return value;
}

// CUDA leaves the bits of a NaN open.
inline __device__ u64 bitsOf(float x) { return x != x ? ~0ULL : __float_as_uint(x); }
inline __device__ u64 bitsOf(double x) { return x != x ? ~0ULL : __double_as_longlong(x); }

/// A thread's results, one for each expression.
class Column {
 public:
  __device__ Column(u64* table, unsigned thread, unsigned threads)
      : next_(table + thread), stride_(threads) {}

  template <class T>
  __device__ void add(T value) {
    *next_ = bitsOf(value);
    next_ += stride_;
  }

 private:
  u64* next_;
  unsigned stride_;
};

// For a list of the form LIST(X): the kernel says LIST(EVALUATE), and the host {LIST(NAME)}.
#define EVALUATE(...) column.add(__VA_ARGS__);
#define NAME(...) #__VA_ARGS__,

class Table {
 public:
  Table(std::vector<const char*> names, unsigned threads)
      : names_(names), threads_(threads), results_(names.size() * threads) {
    device_ = upload(results_);
  }

  u64* device() const { return device_; }

  void print(const char* title, bool everyResult) {
    cudaMemcpy(results_.data(), device_, results_.size() * sizeof(u64), cudaMemcpyDeviceToHost);
    for (size_t row = 0; row < names_.size(); row++) {
      u64 hash = 0;
      for (unsigned thread = 0; thread < threads_; thread++) {
        const u64 result = results_[row * threads_ + thread];
        hash = ((hash ^ hash >> 29) + result) * 0x9e3779b97f4a7c15;
        if (everyResult) printf("%s%s [%u] %llx\n", title, names_[row], thread, result);
      }
      printf("%08x %s%s\n", unsigned(hash >> 32), title, names_[row]);
    }
  }

 private:
  std::vector<const char*> names_;
  unsigned threads_;
  std::vector<u64> results_;
  u64* device_;
};
