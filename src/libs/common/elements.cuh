// Loads and stores whose element type is known only at run time, so that one kernel which computes
// in float serves half, bfloat16 and float. Any other `Value` is stored as itself.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "libs/common/elements.h"

namespace smelt::libs {

template <class Value>
__device__ Value loadAs(const void* elements, cudaDataType type, int64_t index) {
  if constexpr (std::is_same_v<Value, float>) {
    if (type == CUDA_R_16F) return static_cast<const __half*>(elements)[index];
    if (type == CUDA_R_16BF) return static_cast<const __nv_bfloat16*>(elements)[index];
  }
  return static_cast<const Value*>(elements)[index];
}

template <class Value>
__device__ void storeAs(void* elements, cudaDataType type, int64_t index, Value value) {
  if constexpr (std::is_same_v<Value, float>) {
    if (type == CUDA_R_16F) return void(static_cast<__half*>(elements)[index] = value);
    if (type == CUDA_R_16BF) return void(static_cast<__nv_bfloat16*>(elements)[index] = value);
  }
  static_cast<Value*>(elements)[index] = value;
}

}  // namespace smelt::libs
