// Owners for what CUDA, cuBLAS and cuDNN hand out. A call that fails throws.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cudnn.h>

#include <memory>
#include <stdexcept>
#include <vector>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

inline void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) throw std::runtime_error(cudnnGetErrorString(status));
}

template <class Handle, auto Create, auto Destroy>
class Owned {
 public:
  Owned() { check(Create(&handle_)); }
  ~Owned() { Destroy(handle_); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  operator Handle() const { return handle_; }

 private:
  Handle handle_ = nullptr;
};

using TensorDescriptor =
    Owned<cudnnTensorDescriptor_t, cudnnCreateTensorDescriptor, cudnnDestroyTensorDescriptor>;
using FilterDescriptor =
    Owned<cudnnFilterDescriptor_t, cudnnCreateFilterDescriptor, cudnnDestroyFilterDescriptor>;
using ConvolutionDescriptor = Owned<cudnnConvolutionDescriptor_t, cudnnCreateConvolutionDescriptor,
                                    cudnnDestroyConvolutionDescriptor>;
using PoolingDescriptor =
    Owned<cudnnPoolingDescriptor_t, cudnnCreatePoolingDescriptor, cudnnDestroyPoolingDescriptor>;
using ActivationDescriptor = Owned<cudnnActivationDescriptor_t, cudnnCreateActivationDescriptor,
                                   cudnnDestroyActivationDescriptor>;

struct Libraries {
  Owned<cudnnHandle_t, cudnnCreate, cudnnDestroy> dnn;
  Owned<cublasHandle_t, cublasCreate, cublasDestroy> blas;
};

/// It starts as zeros.
template <class Element>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size = 0) : size_(size) {
    if (size == 0) return;
    Element* memory = nullptr;
    check(cudaMalloc(&memory, bytes()));
    memory_.reset(memory);
    check(cudaMemset(memory, 0, bytes()));
  }

  operator Element*() const { return memory_.get(); }
  size_t size() const { return size_; }

  void upload(const std::vector<Element>& values) {
    if (values.size() != size_) throw std::invalid_argument("an upload of the wrong size");
    check(cudaMemcpy(memory_.get(), values.data(), bytes(), cudaMemcpyHostToDevice));
  }

  std::vector<Element> download() const {
    std::vector<Element> values(size_);
    check(cudaMemcpy(values.data(), memory_.get(), bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  struct Free {
    void operator()(Element* memory) const { cudaFree(memory); }
  };

  size_t bytes() const { return size_ * sizeof(Element); }

  size_t size_;
  std::unique_ptr<Element, Free> memory_;
};
