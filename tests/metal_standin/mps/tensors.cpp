// Operations that rearrange, combine and reduce elements.
#include "mps/tensors.h"

#include <algorithm>
#include <cmath>

#include "core/misuse.h"

namespace standin::mps {
namespace {

/// The result's elements are those of `x` at the given strides.
Tensor gather(const char* name, const Tensor& x, const List& shape, const List& strides,
              int64_t first = 0) {
  const int64_t width = x->type == Type::ComplexFloat32 ? 2 : 1;
  return makeTensor({name, x->type, shape, {x}, [=](const Operands& in) {
                       Data out;
                       for (const int64_t offset : offsetsOf(shape, strides, first)) {
                         const auto element = in[0]->begin() + offset * width;
                         out.insert(out.end(), element, element + width);
                       }
                       return out;
                     }});
}

/// The strides with which a packed tensor of shape `from` is seen as one of shape `to`.
List repeatingStrides(const List& from, const List& to) {
  require(from.size() <= to.size(), "cannot broadcast ", spell(from), " to ", spell(to));
  const List packed = packedStrides(from);
  const size_t added = to.size() - from.size();
  List strides(to.size());
  for (size_t axis = 0; axis < from.size(); ++axis) {
    require(from[axis] == 1 || from[axis] == to[added + axis], "cannot broadcast ", spell(from),
            " to ", spell(to));
    strides[added + axis] = from[axis] == 1 ? 0 : packed[axis];
  }
  return strides;
}

Tensor stretched(const Tensor& x, const List& shape) {
  return x->shape == shape ? x : gather("", x, shape, repeatingStrides(x->shape, shape));
}

List widerOf(List a, List b) {
  if (a.size() < b.size()) std::swap(a, b);
  std::transform(b.rbegin(), b.rend(), a.rbegin(), a.rbegin(), std::ranges::max);
  return a;
}

/// `function` takes one element of each input.
Tensor elementwise(const char* name, Type type, std::vector<Tensor> inputs,
                   const std::function<double(const double*)>& function) {
  List shape;
  for (const Tensor& input : inputs) shape = widerOf(shape, input->shape);
  for (Tensor& input : inputs) input = stretched(input, shape);
  return makeTensor({name, type, shape, inputs, [=](const Operands& in) {
                       Data out(in[0]->size());
                       Data operands(in.size());
                       for (size_t at = 0; at < out.size(); ++at) {
                         for (size_t which = 0; which < in.size(); ++which)
                           operands[which] = (*in[which])[at];
                         out[at] = function(operands.data());
                       }
                       return out;
                     }});
}

Tensor reduce(const char* name, const Tensor& x, const List& axes, double initial,
              double (*fold)(double, double), bool divides = false) {
  require(!axes.empty(), "MPS does not document a reduction along no axis");
  List shape = x->shape;
  for (const int64_t axis : checkedAxes(x, axes)) shape[axis] = 1;
  return makeTensor({name, commonType({x}), shape, {x}, [=](const Operands& in) {
                       Data out(volume(shape), initial);
                       const double* next = in[0]->data();
                       for (const int64_t at :
                            offsetsOf(x->shape, repeatingStrides(shape, x->shape)))
                         out[at] = fold(out[at], *next++);
                       const size_t count = divides ? in[0]->size() / out.size() : 1;
                       for (double& each : out) each /= count;
                       return out;
                     }});
}

double plus(double a, double b) { return a + b; }
double larger(double a, double b) { return std::fmax(a, b); }

}  // namespace

Tensor makeTensor(Node node) {
  require(!node.shape.empty() && std::ranges::min(node.shape) >= 1, "the shape ", spell(node.shape),
          " is empty or not static");
  require(volume(node.shape) < (node.type == Type::ComplexFloat32 ? 1 << 29 : 1 << 30),
          "MPS aborts on a tensor of shape ", spell(node.shape));
  return std::make_shared<Node>(std::move(node));
}

int64_t volume(const List& shape) {
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (__builtin_mul_overflow(count, size, &count)) return INT64_MAX;
  }
  return count;
}

List packedStrides(const List& shape) {
  List strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

List offsetsOf(const List& shape, const List& strides, int64_t first) {
  List offsets = {first};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    List longer;
    longer.reserve(offsets.size() * shape[axis]);
    for (const int64_t start : offsets) {
      for (int64_t at = 0; at < shape[axis]; ++at) longer.push_back(start + at * strides[axis]);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

std::string spell(const List& list) {
  std::string text;
  for (const int64_t each : list) text += (text.empty() ? "" : ",") + std::to_string(each);
  return "[" + text + "]";
}

Type commonType(std::initializer_list<Tensor> tensors) {
  const Type type = (*tensors.begin())->type;
  require(type != Type::ComplexFloat32 && type != Type::Bool, "an operand is not real");
  for (const Tensor& each : tensors) require(each->type == type, "operands differ in type");
  return type;
}

List checkedAxes(const Tensor& x, List axes) {
  const int64_t rank = x->shape.size();
  for (int64_t& axis : axes) {
    require(axis >= -rank && axis < rank, spell(x->shape), " has no axis ", axis);
    axis = (axis + rank) % rank;
  }
  for (const int64_t axis : axes) require(std::ranges::count(axes, axis) == 1, "an axis repeats");
  return axes;
}

Tensor placeholder(const List& shape, Type type) {
  return makeTensor({.type = type, .shape = shape});
}

Tensor constant(double value, Type type) {
  require(type != Type::ComplexFloat32, "complex constants are not implemented");
  return makeTensor({"", type, {1}, {}, [=](const Operands&) { return Data{value}; }});
}

Tensor cast(const Tensor& x, Type type) {
  require(x->type != Type::ComplexFloat32 && type != Type::ComplexFloat32,
          "complex casts are not implemented");
  return elementwise("cast", type, {x}, [](const double* in) { return in[0]; });
}

Tensor reshape(const Tensor& x, const List& shape) {
  require(volume(shape) == volume(x->shape), "cannot reshape ", spell(x->shape), " to ",
          spell(shape));
  return makeTensor({"reshape", x->type, shape, {x}, [](const Operands& in) { return *in[0]; }});
}

Tensor broadcast(const Tensor& x, const List& shape) {
  return gather("broadcast", x, shape, repeatingStrides(x->shape, shape));
}

Tensor permute(const Tensor& x, const List& order) {
  require(order.size() == x->shape.size(), spell(order), " does not permute ", spell(x->shape));
  const List packed = packedStrides(x->shape);
  List shape;
  List strides;
  for (const int64_t axis : checkedAxes(x, order)) {
    shape.push_back(x->shape[axis]);
    strides.push_back(packed[axis]);
  }
  return gather("transpose", x, shape, strides);
}

Tensor reverse(const Tensor& x, const List& axes) {
  List strides = packedStrides(x->shape);
  int64_t first = 0;
  for (const int64_t axis : checkedAxes(x, axes)) {
    first += (x->shape[axis] - 1) * strides[axis];
    strides[axis] *= -1;
  }
  return gather("reverse", x, x->shape, strides, first);
}

Tensor slice(const Tensor& x, int64_t axis, int64_t start, int64_t length, const char* name) {
  axis = checkedAxes(x, {axis})[0];
  require(start >= 0 && start + length <= x->shape[axis], "a slice overruns ", spell(x->shape));
  const List strides = packedStrides(x->shape);
  List shape = x->shape;
  shape[axis] = length;
  return gather(name, x, shape, strides, start * strides[axis]);
}

Tensor concatenate(const Tensor& a, const Tensor& b, int64_t axis) {
  require(a->shape == b->shape, "only tensors of one shape can be joined");
  axis = checkedAxes(a, {axis})[0];
  const int64_t run = volume({a->shape.begin() + axis, a->shape.end()});
  List shape = a->shape;
  shape[axis] *= 2;
  const auto interleave = [=](const Operands& in) {
    Data out;
    for (int64_t at = 0; at < std::ssize(*in[0]); at += run) {
      for (const Data* each : in)
        out.insert(out.end(), each->begin() + at, each->begin() + at + run);
    }
    return out;
  };
  return makeTensor({"concat", commonType({a, b}), shape, {a, b}, interleave});
}

Tensor map(const char* name, const Tensor& x, double (*function)(double)) {
  return elementwise(name, commonType({x}), {x}, [=](const double* in) { return function(in[0]); });
}

Tensor combine(const char* name, const Tensor& a, const Tensor& b,
               double (*function)(double, double)) {
  return elementwise(name, commonType({a, b}), {a, b},
                     [=](const double* in) { return function(in[0], in[1]); });
}

Tensor lessThan(const Tensor& a, const Tensor& b) {
  commonType({a, b});
  return elementwise("lessThan", Type::Bool, {a, b},
                     [](const double* in) { return in[0] < in[1]; });
}

Tensor choose(const Tensor& predicate, const Tensor& yes, const Tensor& no) {
  require(predicate->type == Type::Bool, "a predicate is not Boolean");
  return elementwise("select", commonType({yes, no}), {predicate, yes, no},
                     [](const double* in) { return in[0] != 0 ? in[1] : in[2]; });
}

Tensor normalize(const Tensor& x, const Tensor& mean, const Tensor& variance, const Tensor& gamma,
                 const Tensor& beta, double epsilon) {
  return elementwise("normalization", commonType({x, mean, variance, gamma, beta}),
                     {x, mean, variance, gamma, beta}, [=](const double* in) {
                       return (in[0] - in[1]) / std::sqrt(in[2] + epsilon) * in[3] + in[4];
                     });
}

Tensor sum(const Tensor& x, const List& axes) { return reduce("reductionSum", x, axes, 0, plus); }

Tensor maximum(const Tensor& x, const List& axes) {
  return reduce("reductionMaximum", x, axes, -HUGE_VAL, larger);
}

Tensor mean(const Tensor& x, const List& axes) { return reduce("mean", x, axes, 0, plus, true); }

Tensor variance(const Tensor& x, const Tensor& mean, const List& axes) {
  const Tensor squares = combine("", x, mean, [](double a, double b) { return (a - b) * (a - b); });
  return reduce("variance", squares, axes, 0, plus, true);
}

Tensor softMax(const Tensor& x, int64_t axis) {
  const Tensor powers = combine("", x, reduce("", x, {axis}, -HUGE_VAL, larger),
                                [](double value, double most) { return std::exp(value - most); });
  return combine("softMax", powers, reduce("", powers, {axis}, 0, plus),
                 [](double power, double total) { return power / total; });
}

Tensor matrixProduct(const Tensor& a, const Tensor& b) {
  require(a->shape.size() >= 2 && b->shape.size() >= 2 && a->shape.back() == b->shape.end()[-2],
          "cannot multiply ", spell(a->shape), " by ", spell(b->shape));
  const int64_t rows = a->shape.end()[-2];
  const int64_t depth = a->shape.back();
  const int64_t columns = b->shape.back();
  require(depth < 32767 && columns <= 32768, "MPS has multiplied matrices of the size of ",
          spell(b->shape), " wrongly");
  const List batch =
      widerOf({a->shape.begin(), a->shape.end() - 2}, {b->shape.begin(), b->shape.end() - 2});
  const auto matrices = [&](int64_t height, int64_t width) {
    List shape = batch;
    shape.insert(shape.end(), {height, width});
    return shape;
  };
  const auto multiply = [=](const Operands& in) {
    Data out(volume(batch) * rows * columns);
    for (int64_t row = 0; row < volume(batch) * rows; ++row) {
      for (int64_t k = 0; k < depth; ++k) {
        const double left = (*in[0])[row * depth + k];
        const double* right = &(*in[1])[(row / rows * depth + k) * columns];
        for (int64_t at = 0; at < columns; ++at) out[row * columns + at] += left * right[at];
      }
    }
    return out;
  };
  return makeTensor({"matrixMultiplication",
                     commonType({a, b}),
                     matrices(rows, columns),
                     {stretched(a, matrices(rows, depth)), stretched(b, matrices(depth, columns))},
                     multiply});
}

}  // namespace standin::mps
