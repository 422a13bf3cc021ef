// Operations that combine the elements along some axes.
#pragma once

#include "libs/cudnn/tensor.h"

namespace smelt::cudnn {

/// What an element contributes.
enum class Term {
  Plain,
  Magnitude,
  NonZero,            ///< 1 in place of 0.
  SquaredDeviation,   ///< (a - centre)²
  WeightedDeviation,  ///< (a - centre) * b
};

enum class Fold { Sum, Product, Minimum, Maximum };

struct Folding {
  Term term = Term::Plain;
  Fold fold = Fold::Sum;
  bool propagatesNan = false;
  bool takesRoot = false;  ///< Of the result, before it is blended.
};

/// Folds `a` along the axes where `output` has the size 1.
struct Reduction {
  Tensor a, output;
  Blend blend{};
  Folding folding{};
  Tensor b{};        ///< Of a's sizes.
  Tensor centre{};   ///< Of the output's sizes; absent for 0.
  Tensor indices{};  ///< Optional: the first extreme's number within the folded axes, as an int.
};

void reduce(const Reduction& reduction, cudaStream_t stream);

struct Softmax {
  bool isPerInstance;  ///< Over all axes but the first; otherwise over the second.
  bool isLogarithm;
};

/// With `dy`, `input` is the softmax's result, and `output` gets the gradient.
void softmax(const Softmax& softmax, const Tensor& input, const Tensor& dy, const Tensor& output,
             const Blend& blend, cudaStream_t stream);

}  // namespace smelt::cudnn
