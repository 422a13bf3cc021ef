// The driver API's contexts. All share the process's one device and its memory; each only
// remembers what must go when it is destroyed.
#pragma once

#include <cuda.h>

#include <functional>

#include "runtime/api/entry.h"

namespace smelt::runtime::driver {

/// Runs a body that throws or returns a cudaError_t. The runtime API's last error stays as it was.
CUresult enterDriver(const auto& body) noexcept {
  const cudaError_t last = lastError();
  cudaError_t returned = cudaSuccess;  // Not thrown, since programs poll for "not ready".
  const cudaError_t thrown = enter([&] {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else {
      returned = body();
    }
  });
  lastError() = last;
  return static_cast<CUresult>(thrown != cudaSuccess ? thrown : returned);
}

/// Calls a function of the runtime API.
template <class... Parameters>
CUresult forward(cudaError_t (*function)(Parameters...),
                 std::type_identity_t<Parameters>... arguments) {
  return enterDriver([&] { return function(arguments...); });
}

/// Has `release` run if the thread's context is destroyed before `disown(resource)`.
void own(const void* resource, std::function<void()> release);
void disown(const void* resource);

}  // namespace smelt::runtime::driver
