#pragma once

#include <host_defines.h>

#include <type_traits>

namespace smelt::libs {

template <class Integer>
__host__ __device__ constexpr Integer divideUp(Integer count, std::type_identity_t<Integer> size) {
  return count / size + (count % size != 0);
}

}  // namespace smelt::libs
