// Element types that are known only at run time.
#pragma once

#include <host_defines.h>
#include <library_types.h>

namespace smelt::libs {

/// 0 for a type that no library computes with.
__host__ __device__ constexpr int bytesOf(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I:
      return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
      return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
      return 4;
    case CUDA_R_64F:
    case CUDA_C_32F:
      return 8;
    case CUDA_C_64F:
      return 16;
    default:
      return 0;
  }
}

}  // namespace smelt::libs
