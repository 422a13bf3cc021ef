// The kernels of steps.h. A file for each precision instantiates them.
#pragma once

#include "libs/common/launch.cuh"
#include "libs/cufft/steps.h"

namespace smelt::cufft {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real x = 0;
  Real y = 0;

  __device__ Complex operator+(Complex other) const { return {x + other.x, y + other.y}; }
  __device__ Complex operator-(Complex other) const { return {x - other.x, y - other.y}; }
  __device__ Complex operator*(Complex other) const {
    return {x * other.x - y * other.y, x * other.y + y * other.x};
  }
  __device__ Complex conjugateIf(bool condition) const { return {x, condition ? -y : y}; }
};

template <class Real>
__device__ Complex<Real> root(const Roots& roots, uint32_t power) {
  const auto fine = static_cast<const Complex<Real>*>(roots.fine)[power % Roots::fineCount];
  if (roots.order <= Roots::fineCount) return fine;
  return fine * static_cast<const Complex<Real>*>(roots.coarse)[power / Roots::fineCount];
}

template <class Real>
__device__ Complex<Real> chirp(const Roots& roots, uint32_t k) {
  return root<Real>(roots, uint64_t{k} * k % roots.order);
}

/// The thread's place, where each line has `threadsPerLine`.
struct Place {
  uint32_t outer, index, inner;

  __device__ Place(const Lines& lines, uint32_t threadsPerLine) {
    const uint32_t thread = libs::globalThread();
    inner = thread % lines.inner;
    index = thread / lines.inner % threadsPerLine;
    outer = thread / lines.inner / threadsPerLine;
  }
  /// The offset of element `k` of the thread's line, if lines have `length` elements.
  __device__ uint32_t at(const Lines& lines, uint32_t length, uint32_t k) const {
    return (outer * length + k) * lines.inner + inner;
  }
};

/// A forward transform in registers. `turn(k, n)` is exp(-2 pi i k / n).
template <int Size, class Value, class Turn>
__device__ void transform(Value (&values)[Size], const Turn& turn) {
  if constexpr (Size % 2 == 0) {
    Value even[Size / 2], odd[Size / 2];
#pragma unroll
    for (int k = 0; k < Size; k++) (k % 2 == 0 ? even : odd)[k / 2] = values[k];
    transform(even, turn);
    transform(odd, turn);
#pragma unroll
    for (int k = 0; k < Size / 2; k++) {
      const Value turned = k == 0          ? odd[k]
                           : 4 * k == Size ? Value{odd[k].y, -odd[k].x}
                                           : odd[k] * turn(k, Size);
      values[k] = even[k] + turned;
      values[k + Size / 2] = even[k] - turned;
    }
  } else {
    Value sums[Size];
#pragma unroll
    for (int k = 0; k < Size; k++) {
      sums[k] = values[0];
#pragma unroll
      for (int i = 1; i < Size; i++)
        sums[k] = sums[k] + (k == 0 ? values[i] : values[i] * turn(i * k % Size, Size));
    }
#pragma unroll
    for (int k = 0; k < Size; k++) values[k] = sums[k];
  }
}

/// A thread for each butterfly. An inverse is the forward transform between two conjugations.
template <class Real, int Radix>
__global__ void join(Butterflies step, const Complex<Real>* from, Complex<Real>* to) {
  const uint32_t length = step.lines.length, share = length / Radix;
  const Place place(step.lines, share);
  if (place.outer >= step.lines.outer) return;
  const uint32_t phase = place.index % step.span;
  Complex<Real> values[Radix];
#pragma unroll
  for (int i = 0; i < Radix; i++) {
    values[i] =
        from[place.at(step.lines, length, place.index + i * share)].conjugateIf(step.isInverse);
    if (i > 0) values[i] = values[i] * root<Real>(step.roots, share / step.span * phase * i);
  }
  transform(values, [&](int k, int size) { return root<Real>(step.roots, length / size * k); });
  const uint32_t first = (place.index - phase) * Radix + phase;
#pragma unroll
  for (int i = 0; i < Radix; i++)
    to[place.at(step.lines, length, first + i * step.span)] = values[i].conjugateIf(step.isInverse);
}

/// For any radix: a thread for each result.
template <class Real>
__global__ void joinAny(Butterflies step, const Complex<Real>* from, Complex<Real>* to) {
  const uint32_t length = step.lines.length, share = length / step.radix;
  const Place place(step.lines, length);
  if (place.outer >= step.lines.outer) return;
  const uint32_t joined = step.span * step.radix;
  const uint32_t first = place.index / joined * step.span + place.index % step.span;
  const uint32_t turn = place.index % joined * (length / joined);
  Complex<Real> sum;
  for (uint32_t i = 0, power = 0; i < step.radix; i++, power = (power + turn) % length) {
    sum = sum + from[place.at(step.lines, length, first + i * share)] *
                    root<Real>(step.roots, power).conjugateIf(step.isInverse);
  }
  to[place.at(step.lines, length, place.index)] = sum;
}

template <class Real>
__global__ void applyChirp(Chirp step, const Complex<Real>* from, Complex<Real>* to) {
  const Place place(step.lines, step.lines.length);
  if (place.outer >= step.lines.outer) return;
  Complex<Real> value;
  if (place.index < step.sourceLength) {
    value = from[place.at(step.lines, step.sourceLength, place.index)] *
            chirp<Real>(step.roots, place.index).conjugateIf(step.isInverse);
  }
  to[place.at(step.lines, step.lines.length, place.index)] = value;
}

template <class Real>
__global__ void writeChirpFilter(ChirpFilter step, const Complex<Real>*, Complex<Real>* to) {
  const uint32_t k = libs::globalThread(), length = step.lines.length;
  if (k >= length) return;
  const uint32_t distance = min(k, length - k);
  const Complex<Real> scale = {distance < step.roots.order / 2 ? Real(1) / Real(length) : 0};
  to[k] = chirp<Real>(step.roots, distance).conjugateIf(true) * scale;
}

template <class Real>
__global__ void applyFilter(Filter step, const Complex<Real>* from, Complex<Real>* to) {
  const Place place(step.lines, step.lines.length);
  if (place.outer >= step.lines.outer) return;
  const uint32_t at = place.at(step.lines, step.lines.length, place.index);
  const auto factor = static_cast<const Complex<Real>*>(step.factors)[place.index];
  to[at] = from[at] * factor.conjugateIf(step.isInverse);
}

template <class Real>
__global__ void copyElements(Copy step, const Complex<Real>* from, Complex<Real>* to) {
  uint32_t rest = libs::globalThread();
  int64_t source = 0, target = 0;
  bool isMirrored = false;
#pragma unroll
  for (int axis = axes - 1; axis >= 0; axis--) {
    const uint32_t size = step.sizes[axis], index = rest % size;
    const bool mirrors = step.mirrors && axis == axes - 1 && index > size / 2;
    isMirrored |= mirrors;
    source += (mirrors ? size - index : index) * step.from.strides[axis];
    target += index * step.to.strides[axis];
    rest /= size;
  }
  if (rest != 0) return;
  const Complex<Real> value = step.from.isReal
                                  ? Complex<Real>{reinterpret_cast<const Real*>(from)[source]}
                                  : from[source].conjugateIf(isMirrored);
  if (step.to.isReal) {
    reinterpret_cast<Real*>(to)[target] = value.x;
  } else {
    to[target] = value;
  }
}

template <class Real>
struct StepLauncher {
  const void* from;
  void* to;
  cudaStream_t stream;

  template <class Kernel, class Description>
  void run(Kernel kernel, const Description& step, uint64_t threads) const {
    libs::launchEach(kernel, threads, stream, step, static_cast<const Complex<Real>*>(from),
                     static_cast<Complex<Real>*>(to));
  }

  void operator()(const Butterflies& step) const {
    const auto kernel = step.radix == 8   ? join<Real, 8>
                        : step.radix == 5 ? join<Real, 5>
                        : step.radix == 4 ? join<Real, 4>
                        : step.radix == 3 ? join<Real, 3>
                        : step.radix == 2 ? join<Real, 2>
                                          : joinAny<Real>;
    run(kernel, step, step.lines.elements() / (kernel == joinAny<Real> ? 1 : step.radix));
  }
  void operator()(const Chirp& step) const { run(applyChirp<Real>, step, step.lines.elements()); }
  void operator()(const ChirpFilter& step) const {
    run(writeChirpFilter<Real>, step, step.lines.length);
  }
  void operator()(const Filter& step) const { run(applyFilter<Real>, step, step.lines.elements()); }
  void operator()(const Copy& step) const {
    uint64_t elements = 1;
    for (const uint32_t size : step.sizes) elements *= size;
    run(copyElements<Real>, step, elements);
  }
};

template <class Real>
void launchStep(const Step& step, const void* from, void* to, cudaStream_t stream) {
  std::visit(StepLauncher<Real>{from, to, stream}, step);
}

}  // namespace smelt::cufft
