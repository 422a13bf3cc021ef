#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <span>

#include "libs/common/status.h"

namespace smelt::libs {

/// Device memory that a handle keeps from one call to the next.
template <class Element>
class DeviceArray {
 public:
  DeviceArray() = default;

  explicit DeviceArray(size_t count) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(Element)));
    memory_.reset(memory);
  }

  explicit DeviceArray(std::span<const Element> values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
  }

  [[nodiscard]] Element* data() const { return static_cast<Element*>(memory_.get()); }

 private:
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<void, Free> memory_;
};

}  // namespace smelt::libs
