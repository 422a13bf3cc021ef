// Device arrays that start with fixed numbers, and print a digest of what they end with.
#pragma once

#include <cstdio>
#include <vector>

template <typename T>
class Array {
 public:
  /// Element i starts as `make(i)`.
  template <typename Make>
  Array(int count, Make make) : count_(count) {
    std::vector<T> values;
    for (int i = 0; i < count; ++i) values.push_back(make(i));
    cudaMalloc(&data_, count * sizeof(T));
    cudaMemcpy(data_, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  explicit Array(int count) : Array(count, [](int) { return T(); }) {}

  T* data() const { return data_; }

  void print(const char* name) const {
    std::vector<unsigned char> bytes(count_ * sizeof(T));
    const cudaError_t status =
        cudaMemcpy(bytes.data(), data_, bytes.size(), cudaMemcpyDeviceToHost);
    unsigned digest = 2166136261U;
    for (unsigned char byte : bytes) digest = (digest ^ byte) * 16777619U;
    printf("%s %08x %s\n", name, digest, cudaGetErrorName(status));
  }

 private:
  int count_;
  T* data_ = nullptr;
};

/// From -50 to 50.
inline int noise(int i) { return int((unsigned(i) * 2654435761U >> 16) % 101) - 50; }
