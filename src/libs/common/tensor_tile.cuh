// GemmTile's counterpart for half operands and float sums, on the GPU's matrix units. Its loaders
// and its `drain` are as gemm_tile.cuh describes.
#pragma once

#include <mma.h>

#include "libs/common/gemm_tile.cuh"

namespace smelt::libs {

template <int Lines, int Depth>
struct HalfSlab {
  using Element = __half;
  static constexpr int lines = Lines, depth = Depth;
  /// The spare elements put neighbouring lines in different banks.
  static constexpr int stride = Depth + 8;

  __device__ __half& at(int step, int line) { return elements[line][step]; }
  /// Neighbouring steps of a line, two to a word.
  template <int Count>
  __device__ Run<uint32_t, Count>& pairs(int step, int line) {
    return reinterpret_cast<Run<uint32_t, Count>&>(at(step, line));
  }

  alignas(32) __half elements[Lines][stride];
};

/// Each warp sums `WarpRows` by `WarpColumns` elements.
template <int Rows, int Columns, int Depth = 32, int WarpRows = Rows / 2,
          int WarpColumns = Columns / 4>
class TensorTile {
 public:
  static constexpr int rows = Rows, columns = Columns, depth = Depth;
  static constexpr int threads = 32 * (Rows / WarpRows) * (Columns / WarpColumns);
  using Sum = float;
  using SlabA = HalfSlab<Rows, Depth>;
  using SlabB = HalfSlab<Columns, Depth>;

  __device__ TensorTile() {
#pragma unroll
    for (auto& fragment : sums_) nvcuda::wmma::fill_fragment(fragment, 0);
  }

  template <class LoaderA, class LoaderB>
  __device__ void multiply(LoaderA& a, LoaderB& b, int begin, int end) {
    // A second pair of slabs would save a barrier, but not fit in an Apple GPU's 32 KiB.
    __shared__ SlabA slabA;
    __shared__ SlabB slabB;
#pragma nounroll
    for (int next = begin;; next += Depth) {
      if (next < end) a.fetch(next), b.fetch(next);
      if (next != begin) addProducts(slabA, slabB);
      __syncthreads();
      if (next >= end) break;
      a.stash(slabA), b.stash(slabB);
      __syncthreads();
    }
  }

  /// Which lane holds which sum is the hardware's affair, so they pass through shared memory.
  template <class Store>
  __device__ void drain(const Store& store) {
    alignas(32) __shared__ Run<float> staged[threads / 32][side * side / 4];
    Run<float>* own = staged[threadIdx.x / 32];
#pragma nounroll
    for (int fragment = 0; fragment < down * across; fragment++) {
#pragma unroll
      for (int i = 0; i < down * across; i++) {
        if (i != fragment) continue;
        nvcuda::wmma::store_matrix_sync(own->values, sums_[i], side, nvcuda::wmma::mem_col_major);
      }
      __syncthreads();
#pragma nounroll
      for (int run = threadIdx.x % 32; run < side * side / 4; run += 32) {
        store(firstRow() + fragment % down * side + run % 4 * 4,
              firstColumn() + fragment / down * side + run / 4, own[run]);
      }
      __syncthreads();
    }
  }

 private:
  static constexpr int side = 16, down = WarpRows / side, across = WarpColumns / side;
  template <class Use, class Element, class Layout = void>
  using Fragment = nvcuda::wmma::fragment<Use, side, side, side, Element, Layout>;

  static __device__ int firstRow() { return threadIdx.x / 32 % (Rows / WarpRows) * WarpRows; }
  static __device__ int firstColumn() { return threadIdx.x / 32 / (Rows / WarpRows) * WarpColumns; }

  __device__ void addProducts(SlabA& a, SlabB& b) {
    using namespace nvcuda::wmma;
#pragma nounroll
    for (int step = 0; step < Depth; step += side) {
      Fragment<matrix_a, __half, row_major> fromA[down];
#pragma unroll
      for (int i = 0; i < down; i++) {
        load_matrix_sync(fromA[i], &a.at(step, firstRow() + i * side), SlabA::stride);
      }
#pragma unroll
      for (int j = 0; j < across; j++) {
        Fragment<matrix_b, __half, col_major> fromB;
        load_matrix_sync(fromB, &b.at(step, firstColumn() + j * side), SlabB::stride);
#pragma unroll
        for (int i = 0; i < down; i++) {
          mma_sync(sums_[j * down + i], fromA[i], fromB, sums_[j * down + i]);
        }
      }
    }
  }

  Fragment<nvcuda::wmma::accumulator, float> sums_[down * across];
};

}  // namespace smelt::libs
