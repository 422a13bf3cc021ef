// What becomes of a product's sums: scaling, the epilogue, and the store.
#pragma once

#include "libs/cublas/gemm.h"
#include "libs/cublas/view.cuh"

namespace smelt::libs::blas {

/// GELU in its tanh form is x σ(2u), with u = √(2/π) (x + 0.044715 x³).
struct Gelu {
  static constexpr float linear = 2 * 0.7978845608f, cubic = linear * 0.044715f;

  __device__ explicit Gelu(float x)
      : x(x), gate(__fdividef(1, 1 + __expf(-x * (linear + cubic * x * x)))) {}
  __device__ float value() const { return x * gate; }
  __device__ float slope() const {
    return gate + x * gate * (1 - gate) * (linear + 3 * cubic * x * x);
  }

  float x, gate;
};

template <class Value>
class GemmOutput {
 public:
  __device__ GemmOutput(const Gemm& product, int batch)
      : alpha(valueOf<Value>(product.alpha)),
        beta(valueOf<Value>(product.beta)),
        c(product.c, batch),
        d(product.d, batch),
        product_(product),
        batch_(batch) {}

  __device__ void store(int row, int column, Value sum) const {
    if (!d.stores(row, column)) return;
    Value value = alpha == 0 ? 0 : alpha * sum;
    if (!(beta == 0)) value += beta * c.get(row, column);
    if constexpr (std::is_floating_point_v<Value>) {
      if (product_.hasEpilogue()) value = epilogue(row, column, value);
    }
    d.put(row, column, value);
  }

  const Value alpha, beta;
  const View<Value> c, d;

 private:
  __device__ Value epilogue(int row, int column, Value value) const {
    const View<Value> bias(product_.bias, batch_), auxiliary(product_.auxiliary, batch_);
    if (product_.bias.data != nullptr) value += bias.load(bias.indexOf(row, column));
    if (product_.activation == Activation::Relu) return value < 0 ? 0 : value;
    if constexpr (std::is_same_v<Value, float>) {
      if (product_.activation == Activation::GeluGradient) {
        return value * Gelu(auxiliary.load(auxiliary.indexOf(row, column))).slope();
      }
      if (product_.activation == Activation::Gelu) {
        if (product_.auxiliary.data != nullptr) auxiliary.put(row, column, value);
        return Gelu(value).value();
      }
    }
    return value;
  }

  const Gemm& product_;
  const int batch_;
};

}  // namespace smelt::libs::blas
