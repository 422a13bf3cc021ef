// How kernels read and write a Matrix and a Scalar.
#pragma once

#include "libs/common/launch.cuh"
#include "libs/cublas/matrix.h"
#include "libs/cublas/numbers.cuh"

namespace smelt::libs::blas {

template <class Value>
__device__ Value valueOf(const Scalar& scalar) {
  Value value;
  if (scalar.onDevice == nullptr) {
    __builtin_memcpy(&value, scalar.bits, sizeof value);
  } else if (isComplexValue<Value> && !isComplex(scalar.type)) {
    value = *static_cast<const RealOf<Value>*>(scalar.onDevice);
  } else {
    value = loadAs<Value>(scalar.onDevice, scalar.type, 0);
  }
  return conjugateIf(scalar.isConjugated, value);
}

/// One batch of a matrix.
template <class Value>
class View {
 public:
  __device__ View(const Matrix& matrix, int batch)
      : matrix_(matrix),
        elements_(matrix.isList && matrix.data != nullptr
                      ? static_cast<void* const*>(matrix.data)[batch]
                      : const_cast<void*>(matrix.data)),
        first_(matrix.offset + batch * matrix.batchStride) {}

  __device__ bool stores(int row, int column) const {
    return row - column <= matrix_.below && column - row <= matrix_.above;
  }

  /// For a matrix that is not packed.
  __device__ int64_t indexOf(int row, int column) const {
    return first_ + row * matrix_.rowStride + column * matrix_.columnStride;
  }
  template <class Stored>
  __device__ Stored* addressOf(int64_t index) const {
    return static_cast<Stored*>(elements_) + index;
  }

  /// Whether elements can be read as they are.
  __device__ bool holdsValues() const {
    return bytesOf(matrix_.type) == sizeof(Value) && !matrix_.isConjugated;
  }

  __device__ Value load(int64_t index) const {
    if constexpr (sizeof(Value) == 4) {
      if (matrix_.type == CUDA_R_8I) return *addressOf<int8_t>(index);
    }
    return conjugateIf(matrix_.isConjugated, loadAs<Value>(elements_, matrix_.type, index));
  }

  /// An element that is stored.
  __device__ Value get(int row, int column) const {
    return settled(row, column, load(placeOf(row, column)));
  }
  __device__ void put(int row, int column, Value value) const {
    storeAs(elements_, matrix_.type, placeOf(row, column), settled(row, column, value));
  }

  /// Any element, stored or implied.
  __device__ Value element(int row, int column) const {
    if (matrix_.hasUnitDiagonal && row == column) return 1;
    const bool isMirrored = matrix_.mirror != Mirror::None && !stores(row, column);
    const int storedRow = isMirrored ? column : row, storedColumn = isMirrored ? row : column;
    if (!stores(storedRow, storedColumn)) return 0;
    return conjugateIf(isMirrored && matrix_.mirror == Mirror::Hermitian,
                       get(storedRow, storedColumn));
  }

 private:
  __device__ int64_t placeOf(int row, int column) const {
    const int packing = matrix_.rowPacking + matrix_.columnPacking;
    if (packing == 0) return indexOf(row, column);
    const int64_t line = matrix_.rowPacking != 0 ? row : column;
    return indexOf(row, column) + packing * (line * (line + 1) >> 1);
  }

  /// A Hermitian matrix's diagonal is real, whatever is stored there.
  __device__ Value settled(int row, int column, Value value) const {
    return matrix_.mirror == Mirror::Hermitian && row == column ? Value(realPart(value)) : value;
  }

  const Matrix& matrix_;
  void* elements_;
  int64_t first_;
};

/// Takes a block's number apart, the fastest index first, since only a grid's x may be large.
class BlockNumber {
 public:
  __device__ int take(unsigned count) {
    const unsigned index = rest_ % count;
    rest_ /= count;
    return index;
  }
  __device__ int rest() const { return rest_; }

 private:
  unsigned rest_ = blockIdx.x;
};

inline dim3 gridOf(int64_t blocks) {
  if (blocks > INT_MAX) unsupported("a problem of this size");
  return blocks;
}

}  // namespace smelt::libs::blas
