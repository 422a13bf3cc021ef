// A *row* is the elements that are combined into one, and a *team* is the threads of a block that
// share a row. Teams are laid out so that neighbouring threads read neighbouring elements.
#pragma once

#include "libs/cudnn/kernels/index_space.h"
#include "libs/cudnn/kernels/values.cuh"

namespace smelt::cudnn {

template <int Operands>
struct Teams {
  IndexSpace<Operands> rows, row;
  int size = 1;             ///< A power of two.
  bool isAdjacent = false;  ///< Whether a team's threads are neighbours.

  /// Chooses the teams, once the axes have been added.
  void arrange() {
    constexpr int leastEach = 4, warp = 32;
    isAdjacent = row.locality(0) >= rows.locality(0);
    const int leastTeams = isAdjacent ? 1 : min(rows.count(), warp);
    while (size * leastEach < row.count() && 2 * size * leastTeams <= blockThreads) size *= 2;
  }
  __host__ __device__ int perBlock() const { return blockThreads / size; }
  int blocks() const { return divideUp(rows.count(), perBlock()); }

  __device__ int member() const {
    return isAdjacent ? threadIdx.x % size : threadIdx.x / perBlock();
  }
  __device__ int ownRow() const {
    return blockIdx.x * perBlock() + (isAdjacent ? threadIdx.x / size : threadIdx.x % perBlock());
  }
  /// A spare team has an empty row, but must still join in `combine`.
  __device__ unsigned length() const { return ownRow() < rows.count() ? row.count() : 0; }

  /// Gives each member the fold of all members' values. The whole block must make the call.
  template <class Value, class Fold>
  __device__ Value combine(Value value, Value (&shared)[blockThreads], const Fold& fold) const {
    const int spacing = isAdjacent ? 1 : perBlock(), own = member();
    shared[threadIdx.x] = value;
    __syncthreads();
#pragma nounroll
    for (int half = size / 2; half > 0; half /= 2) {
      if (own < half)
        shared[threadIdx.x] = value = fold(value, shared[threadIdx.x + half * spacing]);
      __syncthreads();
    }
    value = shared[threadIdx.x - own * spacing];
    __syncthreads();
    return value;
  }
};

}  // namespace smelt::cudnn
