// The kernels of triangular.h. Each keeps a whole chain of steps within one block.
#include "libs/cublas/triangular.h"
#include "libs/cublas/view.cuh"

namespace smelt::libs::blas {
namespace {

/// An element of a dense matrix of `Value` itself.
template <class Value>
__device__ Value& at(const View<Value>& view, int row, int column) {
  return *view.template addressOf<Value>(view.indexOf(row, column));
}

template <class Value>
__device__ void swapElements(const View<Value>& view, int row, int otherRow, int column) {
  const Value kept = at(view, row, column);
  at(view, row, column) = at(view, otherRow, column);
  at(view, otherRow, column) = kept;
}

/// The threads of one y share a column of `b`.
template <class Value>
__global__ void substituteKernel(const TriangularSystem system) {
  BlockNumber block;
  const int column = block.take(divideUp(system.columns, blockDim.y)) * blockDim.y + threadIdx.y;
  const View<Value> a(system.a, block.rest()), b(system.b, block.rest());
  const bool isLower = system.a.above == 0, hasColumn = column < system.columns;
  const int band = max(system.a.below, system.a.above), direction = isLower ? 1 : -1;
  for (int step = 0; step < system.rows; step++) {
    const int known = isLower ? step : system.rows - 1 - step;
    Value x = 0;
    if (hasColumn) {
      x = at(b, known, column);
      if (!system.a.hasUnitDiagonal) x = x / a.get(known, known);
      for (int i = 1 + threadIdx.x; i <= min(band, system.rows - 1 - step); i += blockDim.x) {
        const int row = known + i * direction;
        at(b, row, column) = at(b, row, column) - a.get(row, known) * x;
      }
    }
    __syncthreads();
    if (hasColumn && threadIdx.x == 0) at(b, known, column) = x;
  }
}

template <class Value>
__device__ int largestBelow(const View<Value>& a, int step, int order) {
  int best = step;
  auto largest = magnitude(at(a, step, step));
#pragma nounroll
  for (int row = step + 1; row < order; row++) {
    const auto size = magnitude(at(a, row, step));
    if (size > largest) best = row, largest = size;
  }
  return best;
}

/// A block factors one matrix. Every thread finds the pivot for itself.
template <class Value>
__global__ void factorKernel(const LuFactors factors, int* zeros) {
  const View<Value> a(factors.matrix, blockIdx.x);
  const int order = factors.order;
  const int thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
  int firstZero = 0;
  for (int step = 0; step < order; step++) {
    const int best = factors.pivots != nullptr ? largestBelow(a, step, order) : step;
    const Value pivot = at(a, best, step);
    if (thread == 0 && factors.pivots != nullptr) {
      factors.pivots[int64_t{order} * blockIdx.x + step] = best + 1;
    }
    if (pivot == 0 && firstZero == 0) firstZero = step + 1;
    __syncthreads();
    for (int column = thread; column < order; column += threads)
      swapElements(a, step, best, column);
    __syncthreads();
    for (int row = step + 1 + thread; row < order && !(pivot == 0); row += threads) {
      at(a, row, step) = at(a, row, step) / pivot;
    }
    __syncthreads();
    for (int column = step + 1 + threadIdx.y; column < order; column += blockDim.y) {
      for (int row = step + 1 + threadIdx.x; row < order; row += blockDim.x) {
        at(a, row, column) = at(a, row, column) - at(a, row, step) * at(a, step, column);
      }
    }
    __syncthreads();
  }
  if (thread == 0 && zeros != nullptr) zeros[blockIdx.x] = firstZero;
}

template <class Value>
__global__ void swapRowsKernel(const LuFactors factors, const Matrix matrix, int columns,
                               bool undoes, int* zeros) {
  const int order = factors.order;
  BlockNumber block;
  const int column = block.take(divideUp(columns, blockDim.x)) * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  const View<Value> lu(factors.matrix, block.rest()), b(matrix, block.rest());
  int firstZero = 0;
#pragma nounroll
  for (int i = 0; i < order; i++) {
    const int step = undoes ? order - 1 - i : i;
    if (factors.pivots != nullptr) {
      swapElements(b, step, factors.pivots[int64_t{order} * block.rest() + step] - 1, column);
    }
    if (column == 0 && firstZero == 0 && at(lu, i, i) == 0) firstZero = i + 1;
  }
  if (column == 0 && zeros != nullptr) zeros[block.rest()] = firstZero;
}

}  // namespace

void substitute(const TriangularSystem& system, cudaStream_t stream) {
  const dim3 block = system.columns == 1 ? dim3(64) : dim3(16, 8);
  const dim3 grid = gridOf(int64_t{system.batches} * divideUp(system.columns, block.y));
  withValueType(system.b.type, [&]<class Value>(Value) {
    launch(substituteKernel<Value>, grid, block, stream, system);
  });
}

void factor(const LuFactors& factors, int* zeros, cudaStream_t stream) {
  const dim3 block = factors.order <= 16 ? dim3(8, 4) : dim3(32, 8);
  withValueType(factors.matrix.type, [&]<class Value>(Value) {
    launch(factorKernel<Value>, factors.batches, block, stream, factors, zeros);
  });
}

void swapRows(const LuFactors& factors, const Matrix& b, int columns, bool undoes, int* zeros,
              cudaStream_t stream) {
  const dim3 grid = gridOf(int64_t{factors.batches} * divideUp(columns, 32));
  withValueType(b.type, [&]<class Value>(Value) {
    launch(swapRowsKernel<Value>, grid, 32, stream, factors, b, columns, undoes, zeros);
  });
}

}  // namespace smelt::libs::blas
