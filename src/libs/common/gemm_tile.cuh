// One block's tile of a matrix product: sum(row, column) = Σ A(row, depth) B(column, depth).
//
// The tile knows nothing of memory. A *line* is a row of A or a column of B, and each operand has
// a *loader*, with which the block's threads together bring `Tile::depth` elements of each line:
//
//   void fetch(int firstDepth);   from wherever they are to the loader's registers
//   void stash(Slab& slab);       from there to slab.at(depth, line) or slab.run(depth, line)
//
// A loader gives 0 for a depth past the end. The next fetch is under way while the tile computes.
#pragma once

#include "libs/common/launch.cuh"

namespace smelt::libs {

/// Neighbouring elements, which move as one.
template <class Value, int Length = 4>
struct alignas(Length * sizeof(Value) < 16 ? Length * sizeof(Value) : 16) Run {
  Value values[Length];
  __device__ Value& operator[](int index) { return values[index]; }
  __device__ const Value& operator[](int index) const { return values[index]; }
};

/// An operand's share of one step, in shared memory.
template <class Value, int Lines, int Depth>
struct Slab {
  using Element = Value;
  static constexpr int lines = Lines, depth = Depth;

  /// `line` is a multiple of 4.
  __device__ Run<Value>& run(int step, int line) { return runs[step][line / 4]; }
  __device__ Value& at(int step, int line) { return reinterpret_cast<Value*>(runs[step])[line]; }

  /// The spare run puts the steps of one line in different banks.
  Run<Value> runs[Depth][Lines / 4 + 1];
};

/// Each thread sums `OwnRows` by `OwnColumns` elements, in squares of 4 by 4.
template <class Value, int Rows, int Columns, int Depth = 8, int OwnRows = Rows / 16,
          int OwnColumns = Columns / 16>
class GemmTile {
 public:
  static constexpr int rows = Rows, columns = Columns, depth = Depth;
  static constexpr int ownRows = OwnRows, ownColumns = OwnColumns;
  static constexpr int threads = Rows / OwnRows * (Columns / OwnColumns);
  using Sum = Value;
  using SlabA = Slab<Value, Rows, Depth>;
  using SlabB = Slab<Value, Columns, Depth>;

  Value sums[OwnRows][OwnColumns] = {};

  /// Where in the tile `sums[i][j]` belongs.
  static __device__ int row(int i) {
    const int warp = threadIdx.x / 32 % warpsDown;
    return warp * lanesDown * OwnRows + (i / 4 * lanesDown + threadIdx.x % lanesDown) * 4 + i % 4;
  }
  static __device__ int column(int j) {
    const int warp = threadIdx.x / 32 / warpsDown, lane = threadIdx.x % 32 / lanesDown;
    return warp * lanesAcross * OwnColumns + (j / 4 * lanesAcross + lane) * 4 + j % 4;
  }

  /// Adds the products from depth `begin` to `end`. The whole block must make the call.
  template <class LoaderA, class LoaderB>
  __device__ void multiply(LoaderA& a, LoaderB& b, int begin, int end) {
    __shared__ SlabA slabsA[2];
    __shared__ SlabB slabsB[2];
    // The first round only loads, and the last only computes: each loader is inlined once.
    int filling = 0;
#pragma nounroll
    for (int next = begin;; next += Depth, filling ^= 1) {
      if (next < end) a.fetch(next), b.fetch(next);
      if (next != begin) addProducts(slabsA[filling ^ 1], slabsB[filling ^ 1]);
      if (next >= end) break;
      a.stash(slabsA[filling]), b.stash(slabsB[filling]);
      __syncthreads();
    }
    __syncthreads();
  }

  /// Hands over the sums: `store(row, column, run)` gets four rows of one column, which may lie
  /// outside the matrix. The loops stay rolled, so that a long `store` is compiled once.
  template <class Store>
  __device__ void drain(const Store& store) {
#pragma nounroll
    for (int i = 0; i < OwnRows; i += 4) {
#pragma nounroll
      for (int j = 0; j < OwnColumns; j++) {
        store(row(i), column(j), Run<Value>{sums[0][0], sums[1][0], sums[2][0], sums[3][0]});
        shiftSums<0, 1>(4);
      }
      shiftSums<4, 0>(OwnRows);
    }
  }

 private:
  // A warp is 8 by 4 threads, so that it reads 8 runs of A and 4 of B at a time.
  static constexpr int lanesDown = 8, lanesAcross = 4;
  static constexpr int warpsDown = Rows / OwnRows / lanesDown;
  // Wider values may be software's, where each product is a call.
  static constexpr int unrolledSteps = sizeof(Value) > 4 ? 1 : Depth;

  __device__ void addProducts(SlabA& a, SlabB& b) {
#pragma unroll unrolledSteps
    for (int step = 0; step < Depth; step++) {
      Run<Value> fromA[OwnRows / 4], fromB[OwnColumns / 4];
#pragma unroll
      for (int i = 0; i < OwnRows; i += 4) fromA[i / 4] = a.run(step, row(i));
#pragma unroll
      for (int j = 0; j < OwnColumns; j += 4) fromB[j / 4] = b.run(step, column(j));
#pragma unroll
      for (int i = 0; i < OwnRows; i++) {
#pragma unroll
        for (int j = 0; j < OwnColumns; j++) {
          sums[i][j] += fromA[i / 4][i % 4] * fromB[j / 4][j % 4];
        }
      }
    }
  }

  /// Moves sums towards the first, since registers cannot be indexed by a loop's counter.
  template <int Up, int Left>
  __device__ void shiftSums(int rowCount) {
#pragma unroll
    for (int i = 0; i < rowCount - Up; i++) {
#pragma unroll
      for (int j = 0; j < OwnColumns - Left; j++) sums[i][j] = sums[i + Up][j + Left];
    }
  }
};

}  // namespace smelt::libs
