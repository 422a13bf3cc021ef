// Launching a library's kernels.
#pragma once

#include <cstdint>
#include <type_traits>

#include "libs/common/rounding.h"
#include "libs/common/status.h"

namespace smelt::libs {

/// Fails if the launch does. Unlike `<<< >>>` and cudaGetLastError, it leaves alone an earlier
/// error that the program has yet to fetch.
template <class... Parameters>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
            std::type_identity_t<Parameters>... arguments) {
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernel(reinterpret_cast<const void*>(kernel), grid, block, addresses, 0, stream));
}

constexpr int blockThreads = 256;

/// Launches a thread, whose number is `globalThread()`, for each of `count` items. The last block
/// may have some to spare.
template <class... Parameters>
void launchEach(void (*kernel)(Parameters...), int64_t count, cudaStream_t stream,
                std::type_identity_t<Parameters>... arguments) {
  if (count > 0) launch(kernel, divideUp(count, blockThreads), blockThreads, stream, arguments...);
}

__device__ inline int64_t globalThread() {
  return static_cast<int64_t>(blockIdx.x) * blockThreads + threadIdx.x;
}

}  // namespace smelt::libs
