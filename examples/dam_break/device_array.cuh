// Error checking, and an owner for device memory.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

inline std::string deviceName() {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

/// An array in device memory, which starts as zeros.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) {
    T* data = nullptr;
    check(cudaMalloc(&data, bytes()));
    data_.reset(data);
    clear();
  }

  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    upload(values.data());
  }

  T* data() const { return data_.get(); }
  size_t size() const { return size_; }

  void clear() { check(cudaMemsetAsync(data(), 0, bytes())); }

  void upload(const T* values) {
    check(cudaMemcpy(data(), values, bytes(), cudaMemcpyHostToDevice));
  }

  /// Waits for all earlier work.
  std::vector<T> download() const {
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  struct Free {
    void operator()(T* data) const { cudaFree(data); }
  };

  size_t bytes() const { return size_ * sizeof(T); }

  size_t size_;
  std::unique_ptr<T, Free> data_;
};
