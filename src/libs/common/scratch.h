// Device memory for the steps of one call.
#pragma once

#include <cuda_runtime_api.h>

#include "libs/common/status.h"

namespace smelt::libs {

/// Lasts until the stream has run the work that was queued during this object's life. It comes
/// from the stream's pool, so it needs no wait, and a graph can capture it.
class Scratch {
 public:
  Scratch(size_t bytes, cudaStream_t stream) : stream_(stream) {
    if (bytes != 0) check(cudaMallocAsync(&memory_, bytes, stream));
  }
  ~Scratch() {
    if (memory_ != nullptr) cudaFreeAsync(memory_, stream_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  template <class Element = void>
  Element* data() const {
    return static_cast<Element*>(memory_);
  }

 private:
  void* memory_ = nullptr;
  cudaStream_t stream_;
};

}  // namespace smelt::libs
