// Each operation as a graph, within the limits and exceptions of mapping.def.
#pragma once

#include <functional>
#include <numeric>

#include "libs/mps/plan.h"

namespace smelt::mps {

// Each adds its operation to the plan and returns a name for it, or throws Declined.
const char* add(Plan& plan, Gemm gemm);
const char* add(Plan& plan, Convolution task);
const char* add(Plan& plan, Pooling task);
const char* add(Plan& plan, const Recurrent& task);
const char* add(Plan& plan, const Fft& task);
const char* add(Plan& plan, const Add& task);
const char* add(Plan& plan, const Sum& task);
const char* add(Plan& plan, const Activation& task);
const char* add(Plan& plan, const Softmax& task);
const char* add(Plan& plan, const BatchNorm& task);
const char* add(Plan& plan, const BatchNormGradient& task);

// What they share.

Value activate(const Function& function, Value x);

inline Value unary(SmeltMpsMethod method, Value x, const List& list = {}) {
  return x.plan->apply(method, {x}, list);
}

inline void needSameShape(const Tensor& a, const Tensor& b) { need(shapeOf(a) == shapeOf(b)); }

inline int64_t elementsOf(const Tensor& tensor) {
  const List shape = shapeOf(tensor);
  return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
}

inline List axesFrom(int32_t first, int32_t end) {
  List axes(end - first);
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

/// The axes along which `part` is repeated to match `whole`.
inline List repeatedAxes(const Tensor& part, const Tensor& whole) {
  need(part.rank == whole.rank);
  List axes;
  for (int32_t axis = 0; axis < whole.rank; ++axis) {
    if (part.sizes[axis] == whole.sizes[axis]) continue;
    need(part.sizes[axis] == 1);
    axes.push_back(axis);
  }
  return axes;
}

inline const Tensor& inputOf(const Layer& layer) { return layer.dx.data ? layer.dy : layer.x; }
inline const Tensor& outputOf(const Layer& layer) { return layer.dx.data ? layer.dx : layer.y; }

}  // namespace smelt::mps
