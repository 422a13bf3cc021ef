// The types that kernels compute in, with what lets one template serve real and complex ones.
#pragma once

#include "libs/common/elements.cuh"
#include "libs/common/status.h"

namespace smelt::libs::blas {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  Complex() = default;
  __device__ Complex(Real re, Real im = 0) : re(re), im(im) {}

  __device__ friend bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  __device__ friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  __device__ friend Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  __device__ friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  /// Scales the divisor first, so that its square neither overflows nor vanishes.
  __device__ friend Complex operator/(Complex a, Complex b) {
    const Real scale = 1 / (fabs(b.re) + fabs(b.im));
    const Complex unit = {b.re * scale, -b.im * scale};
    const Real factor = scale / (unit.re * unit.re + unit.im * unit.im);
    return a * Complex(unit.re * factor, unit.im * factor);
  }
  __device__ void operator+=(Complex other) { *this = *this + other; }
};

template <class Value>
constexpr bool isComplexValue = requires(Value value) { value.im; };

template <class Value>
__device__ auto realPart(Value value) {
  if constexpr (isComplexValue<Value>) {
    return value.re;
  } else {
    return value;
  }
}

template <class Value>
using RealOf = decltype(realPart(Value()));

template <class Value>
__device__ RealOf<Value> imaginaryPart(Value value) {
  if constexpr (isComplexValue<Value>) return value.im;
  return 0;
}

template <class Value>
__device__ Value fromParts(RealOf<Value> re, RealOf<Value> im) {
  if constexpr (isComplexValue<Value>) return {re, im};
  return re;
}

template <class Value>
__device__ Value conjugateIf(bool condition, Value value) {
  return condition ? fromParts<Value>(realPart(value), -imaginaryPart(value)) : value;
}

/// BLAS's cheap measure of size: |re| + |im|.
template <class Value>
__device__ RealOf<Value> magnitude(Value value) {
  if constexpr (isComplexValue<Value>) return fabs(value.re) + fabs(value.im);
  return fabs(realPart(value));
}

/// Calls `use` with a value of the type that elements of `type` are computed in.
template <class Use>
void withValueType(cudaDataType type, const Use& use) {
  switch (type) {
    case CUDA_R_64F:
      return use(double());
    case CUDA_C_32F:
      return use(Complex<float>());
    case CUDA_C_64F:
      return use(Complex<double>());
    default:
      return use(float());
  }
}

}  // namespace smelt::libs::blas
