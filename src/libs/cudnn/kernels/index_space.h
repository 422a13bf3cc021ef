// How kernels walk tensors of any rank and strides: a thread's number is split into coordinates,
// and those give an offset for each operand.
#pragma once

#include <cstdlib>

#include "libs/cudnn/tensor.h"

namespace smelt::cudnn {

/// Divides numbers below 2^31 by a multiplication (Granlund and Montgomery, 1994).
struct Divisor {
  unsigned value = 1, multiplier = 1, shift = 0;

  Divisor() = default;
  explicit Divisor(unsigned value) : value(value) {
    while ((1U << shift) < value) shift++;
    multiplier =
        static_cast<unsigned>((static_cast<uint64_t>((1U << shift) - value) << 32) / value) + 1;
  }
#ifdef __CUDACC__
  __device__ unsigned quotient(unsigned number) const {
    return (__umulhi(number, multiplier) + number) >> shift;
  }
#endif
};

template <int Operands>
struct Offsets {
  int values[Operands];
  __host__ __device__ int& operator[](int operand) { return values[operand]; }
  __host__ __device__ int operator[](int operand) const { return values[operand]; }
};

template <int Operands>
struct Axis {
  int size;
  Offsets<Operands> strides;
};

template <int Operands, int MaxRank = maxRank>
class IndexSpace {
 public:
  /// Neighbouring indices will be as near as they can be in the operand `leader`.
  explicit IndexSpace(int leader = 0) : leader_(leader) {}

  void add(const Axis<Operands>& axis) {
    count_ *= axis.size;
    if (axis.size <= 1) return;
    int place = rank_++;
    for (; place > 0 && std::abs(strides_[place - 1][leader_]) > std::abs(axis.strides[leader_]);
         place--) {
      sizes_[place] = sizes_[place - 1];
      strides_[place] = strides_[place - 1];
    }
    sizes_[place] = Divisor(axis.size);
    strides_[place] = axis.strides;
    joinWithNext(place);
    if (place > 0) joinWithNext(place - 1);
  }

  __host__ __device__ int count() const { return count_; }

  /// How much of a memory transaction neighbouring indices share in an operand: 0 to 8.
  float locality(int operand) const {
    const int stride = std::abs(strides_[0][operand]);
    const unsigned run = sizes_[0].value < 8 ? sizes_[0].value : 8;
    return rank_ == 0 ? 0 : static_cast<float>(run) / static_cast<float>(stride > 0 ? stride : 1);
  }

#ifdef __CUDACC__
  __device__ Offsets<Operands> offsets(unsigned index, Offsets<Operands> sum = {}) const {
#pragma nounroll
    for (int axis = 0; axis < rank_; axis++) {
      const unsigned rest = sizes_[axis].quotient(index);
      const unsigned coordinate = index - rest * sizes_[axis].value;
#pragma unroll
      for (int i = 0; i < Operands; i++) sum[i] += coordinate * strides_[axis][i];
      index = rest;
    }
    return sum;
  }
#endif

 private:
  /// Two axes are one if every operand runs on from the first into the second.
  void joinWithNext(int axis) {
    if (axis + 1 >= rank_) return;
    for (int i = 0; i < Operands; i++) {
      const int64_t end = static_cast<int64_t>(strides_[axis][i]) * sizes_[axis].value;
      if (end != strides_[axis + 1][i]) return;
    }
    sizes_[axis] = Divisor(sizes_[axis].value * sizes_[axis + 1].value);
    for (int later = axis + 2; later < rank_; later++) {
      sizes_[later - 1] = sizes_[later];
      strides_[later - 1] = strides_[later];
    }
    rank_--;
  }

  int leader_, rank_ = 0, count_ = 1;
  Divisor sizes_[MaxRank];
  Offsets<Operands> strides_[MaxRank] = {};
};

/// One axis of tensors that have `size` elements along it, or repeat.
template <class... Layouts>
Axis<sizeof...(Layouts)> axisOf(int axis, int size, const Layouts&... layouts) {
  return {size, {layouts.broadcastStride(axis)...}};
}

/// The elements of `first`, and those of `others` that go with them.
template <class... Layouts>
IndexSpace<1 + sizeof...(Layouts)> elementsOf(const Layout& first, const Layouts&... others) {
  IndexSpace<1 + sizeof...(Layouts)> space;
  for (int axis = 0; axis < first.rank; axis++) {
    space.add(axisOf(axis, first.sizes[axis], first, others...));
  }
  return space;
}

}  // namespace smelt::cudnn
