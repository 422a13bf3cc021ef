// What every entry point shares: exceptions become codes, and the thread's last error is kept.
#pragma once

#include <cuda_runtime_api.h>

#include "runtime/core/current_context.h"
#include "runtime/support/failure.h"

namespace smelt::runtime {

cudaError_t& lastError();

cudaError_t enter(const auto& body) noexcept {
  try {
    body();
    return cudaSuccess;
  } catch (...) {
    return lastError() = currentFailure();
  }
}

/// Null unless OpenGL may be waiting to see what the device has done.
inline std::atomic<void (*)(Context&)> afterEachCall = nullptr;

cudaError_t withContext(const auto& body) noexcept {
  return enter([&] {
    const std::shared_ptr<Context> context = currentContext();
    body(*context);
    if (const auto action = afterEachCall.load(std::memory_order_relaxed)) action(*context);
  });
}

/// For a call that frees something. Static destructors may make it after the runtime has shut down.
cudaError_t releasing(const auto& body) noexcept {
  return isExiting() ? cudaSuccess : withContext(body);
}

/// For a call whose body says whether work is complete. Being early is no error to remember.
cudaError_t querying(const auto& body) noexcept {
  bool isReady = true;
  const cudaError_t status = withContext([&](Context& context) { isReady = body(context); });
  return isReady ? status : cudaErrorNotReady;
}

/// Where a call puts a result.
template <class Value>
Value& output(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// What a call is given by pointer.
template <class Value>
const Value& input(const Value* pointer) {
  return output(pointer);
}

/// Programs see one device.
inline void requireDevice(int device) { require(device == 0, cudaErrorInvalidDevice); }

}  // namespace smelt::runtime
