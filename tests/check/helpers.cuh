#pragma once

template <class T>
__device__ void put(T* to, int index, T value) {
  to[index] = value;  // @put
}
