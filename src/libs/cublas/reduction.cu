#include "libs/common/scratch.h"
#include "libs/cublas/reduction.h"
#include "libs/cublas/view.cuh"

namespace smelt::libs::blas {
namespace {

using Kind = Reduction::Kind;

constexpr int elementsPerBlock = 16 * blockThreads, mostBlocks = 1024;

/// A dot product has its two parts in `sums`, and a search the best magnitude. A norm has the
/// squares of middling, small and large numbers, the last two scaled into range (Blue's method).
template <class Real>
struct Partial {
  Real sums[3];
  int index;
};

template <class Real>
struct Ranges {
  static constexpr bool isFloat = sizeof(Real) == 4;
  static constexpr Real small = isFloat ? 0x1p-63 : 0x1p-511, up = isFloat ? 0x1p75 : 0x1p537;
  static constexpr Real large = isFloat ? 0x1p48 : 0x1p486, down = isFloat ? 0x1p-80 : 0x1p-554;
};

__device__ bool isSearch(Kind kind) {
  return kind == Kind::IndexOfLargest || kind == Kind::IndexOfSmallest;
}

template <class Real>
__device__ void merge(Kind kind, Partial<Real>& into, const Partial<Real>& other) {
  if (!isSearch(kind)) {
    for (int i = 0; i < 3; i++) into.sums[i] += other.sums[i];
    return;
  }
  const Real held = into.sums[0], offered = other.sums[0];
  const bool isBetter = (kind == Kind::IndexOfLargest ? offered > held : offered < held) ||
                        (offered == held && other.index < into.index);
  if (other.index != 0 && (into.index == 0 || isBetter)) into = other;
}

template <class Real>
__device__ void addSquare(Partial<Real>& partial, Real number) {
  using Range = Ranges<Real>;
  const bool isSmall = fabs(number)<Range::small, isLarge = fabs(number)> Range::large;
  const Real scaled = number * (isSmall ? Range::up : isLarge ? Range::down : 1);
  const Real square = scaled * scaled;
  partial.sums[0] += isSmall || isLarge ? 0 : square;
  partial.sums[1] += isSmall ? square : 0;
  partial.sums[2] += isLarge ? square : 0;
}

template <class Real>
__device__ Real normOf(const Partial<Real>& partial) {
  using Range = Ranges<Real>;
  const auto [middling, small, large] = partial.sums;
  // Beside any large square, the small ones are lost in rounding.
  const Real outer =
      sqrt(large > 0 ? large : small) * (large > 0 ? 1 / Range::down : 1 / Range::up);
  const Real inner = sqrt(middling);
  const Real lesser = outer < inner ? outer : inner, greater = outer < inner ? inner : outer;
  if (greater == 0) return lesser;
  const Real ratio = lesser / greater;
  return greater * sqrt(1 + ratio * ratio);
}

template <class Value>
__device__ Partial<RealOf<Value>> partialOf(const Reduction& reduction, int index) {
  const View<Value> xs(reduction.x, 0), ys(reduction.y, 0);
  const Value x = xs.load(xs.indexOf(index, 0));
  Partial<RealOf<Value>> partial = {{}, index + 1};
  if (reduction.kind == Kind::Dot) {
    const Value product = x * ys.load(ys.indexOf(index, 0));
    partial.sums[0] = realPart(product), partial.sums[1] = imaginaryPart(product);
  } else if (reduction.kind == Kind::Norm) {
    addSquare(partial, realPart(x));
    if (isComplexValue<Value>) addSquare(partial, imaginaryPart(x));
  } else {
    partial.sums[0] = magnitude(x);
  }
  return partial;
}

template <class Value, class Real>
__device__ void storeResult(const Reduction& reduction, const Partial<Real>& total) {
  if (isSearch(reduction.kind)) {
    *static_cast<int*>(reduction.result) = total.index;
  } else if (reduction.kind == Kind::Dot) {
    storeAs(reduction.result, reduction.resultType, 0,
            fromParts<Value>(total.sums[0], total.sums[1]));
  } else {
    storeAs(reduction.result, reduction.resultType, 0,
            reduction.kind == Kind::Norm ? normOf(total) : total.sums[0]);
  }
}

/// Reduces `count` elements, or partial results if there are `earlier` ones. Each block's result
/// goes to `later`, unless this is the last launch.
template <class Value, class Real = RealOf<Value>>
__global__ void reduceKernel(const Reduction reduction, unsigned count,
                             const Partial<Real>* earlier, Partial<Real>* later) {
  __shared__ Partial<Real> partials[blockThreads];
  Partial<Real> own = {};
  for (unsigned i = globalThread(); i < count; i += gridDim.x * blockThreads) {
    merge(reduction.kind, own, earlier != nullptr ? earlier[i] : partialOf<Value>(reduction, i));
  }
#pragma nounroll
  for (unsigned half = blockThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) partials[threadIdx.x] = own;
    __syncthreads();
    if (threadIdx.x < half) merge(reduction.kind, own, partials[threadIdx.x + half]);
  }
  if (threadIdx.x != 0) return;
  if (later != nullptr) {
    later[blockIdx.x] = own;
  } else {
    storeResult<Value>(reduction, own);
  }
}

}  // namespace

void reduce(const Reduction& reduction, cudaStream_t stream) {
  const int blocks = min(divideUp(reduction.count, elementsPerBlock), mostBlocks);
  withValueType(reduction.x.type, [&]<class Value>(Value) {
    using Part = Partial<RealOf<Value>>;
    const auto kernel = reduceKernel<Value>;
    if (blocks <= 1) {
      return launch(kernel, 1, blockThreads, stream, reduction, reduction.count, nullptr, nullptr);
    }
    const Scratch scratch(blocks * sizeof(Part), stream);
    Part* partials = scratch.data<Part>();
    launch(kernel, blocks, blockThreads, stream, reduction, reduction.count, nullptr, partials);
    launch(kernel, 1, blockThreads, stream, reduction, blocks, partials, nullptr);
  });
}

}  // namespace smelt::libs::blas
