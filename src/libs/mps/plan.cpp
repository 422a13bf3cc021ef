#include "libs/mps/plan.h"

#include <smelt/metal.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "libs/mps/mapping.h"

namespace smelt::mps {
namespace {

/// The values of MPSDataType. The low byte of each is its width in bits.
constexpr uint32_t float32 = 0x10000020;
constexpr uint32_t dataTypes[] = {0, float32, 0x10000010, 0x90000010, 0x11000040};

bool isNarrow(Type type) { return type == Type::Half || type == Type::BFloat16; }

/// How a tensor lies in memory. An axis of one element, or with no stride, is not there.
struct Layout {
  explicit Layout(const Tensor& tensor);

  List distinct;  ///< The tensor's shape, with 1 for an axis that only repeats.
  List axes;      ///< Those that are there, in logical order.
  List order;     ///< Indices into `axes`, the widest stride first.
  List stored;    ///< The sizes in that order.
  SmeltMpsArray array{};
  size_t bytes = 0;
};

Layout::Layout(const Tensor& tensor) : distinct(shapeOf(tensor)) {
  for (int32_t axis = 0; axis < tensor.rank; ++axis) {
    if (tensor.strides[axis] == 0) distinct[axis] = 1;
    if (distinct[axis] > 1) axes.push_back(axis);
  }
  order.resize(axes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](int32_t at) { return tensor.strides[axes[at]]; });

  // A view's last stride must be 1, and its rows must not interleave.
  int64_t span = 1;
  bool isPacked = true;
  for (size_t at = order.size(); at-- > 0;) {
    const int32_t size = distinct[axes[order[at]]];
    const int64_t stride = tensor.strides[axes[order[at]]];
    need(span == 1 ? stride == 1 : stride >= span && stride <= maxElements);
    isPacked = isPacked && stride == span;
    span += (size - 1) * stride;
    need(span <= maxElements);
    array.sizes[at] = size;
    array.strides[at] = stride;
  }
  if (order.empty()) array.sizes[0] = 1;
  array.rank = std::max<int32_t>(order.size(), 1);
  array.span = isPacked ? 0 : span;
  stored.assign(array.sizes, array.sizes + array.rank);

  need(tensor.type != Type::Other);
  array.type = dataTypes[static_cast<size_t>(tensor.type)];
  const size_t elementBytes = (array.type & 0xff) / 8;
  bytes = span * elementBytes;
  const SmeltMetalPlace place = smeltMetalPlace(tensor.data);
  need(place.buffer && place.offset % elementBytes == 0 && bytes <= place.bytes);
  array.buffer = place.buffer;
  array.offset = place.offset;
}

List inverseOf(const List& order) {
  List inverse(order.size());
  for (size_t at = 0; at < order.size(); ++at) inverse[order[at]] = at;
  return inverse;
}

bool areTheSame(const Tensor& a, const Tensor& b) {
  if (a.data != b.data || a.type != b.type || shapeOf(a) != shapeOf(b)) return false;
  for (int32_t axis = 0; axis < a.rank; ++axis) {
    if (a.sizes[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

/// The methods after these compute.
bool onlyMoves(const SmeltMpsNode& node) { return node.method <= SmeltMpsReverse; }

}  // namespace

List shapeOf(const Tensor& tensor) {
  need(tensor.rank >= 1 && tensor.rank <= maxRank);
  int64_t elements = 1;
  for (int32_t axis = 0; axis < tensor.rank; ++axis) {
    need(tensor.sizes[axis] >= 1 && tensor.sizes[axis] <= maxElements / elements);
    elements *= tensor.sizes[axis];
  }
  return {tensor.sizes, tensor.sizes + tensor.rank};
}

Value Plan::scalar(float value) {
  const Value fed = apply(SmeltMpsPlaceholder, {}, {1});
  arrays_.push_back({.node = fed.node, .type = float32, .value = value, .rank = 1, .sizes = {1}});
  return fed;
}

Value Plan::apply(SmeltMpsNode node, std::initializer_list<Value> inputs, const List& list) {
  if (node.type == 0) node.type = float32;
  std::ranges::transform(inputs, node.inputs, &Value::node);
  node.listSize = list.size();
  std::ranges::copy(list, node.list);
  nodes_.push_back(node);
  return {this, static_cast<int32_t>(nodes_.size() - 1)};
}

Value Plan::blend(Value value, Blend factors, const Tensor& old) {
  if (factors.alpha != 1) value = value * scalar(factors.alpha);
  if (factors.beta == 0) return value;
  const Value kept = readInPlace(old);
  return value + (factors.beta == 1 ? kept : kept * scalar(factors.beta));
}

Value Plan::feed(const Tensor& tensor, bool isInPlace) {
  const Layout layout(tensor);
  Value value =
      apply({.method = SmeltMpsPlaceholder, .type = layout.array.type}, {}, layout.stored);
  bind({tensor, layout.array, layout.array.offset + layout.bytes, isInPlace}, value);
  if (isNarrow(tensor.type)) value = apply(SmeltMpsCast, {value});
  if (!std::ranges::is_sorted(layout.order))
    value = apply(SmeltMpsPermute, {value}, inverseOf(layout.order));
  if (layout.stored.size() != layout.distinct.size())
    value = apply(SmeltMpsReshape, {value}, layout.distinct);
  const List shape = shapeOf(tensor);
  return layout.distinct == shape ? value : apply(SmeltMpsBroadcast, {value}, shape);
}

void Plan::write(const Tensor& tensor, Value value) {
  Layout layout(tensor);
  need(layout.distinct == shapeOf(tensor));
  // A graph that only moves data may come to nothing, and leave its result unwritten.
  need(!std::ranges::all_of(nodes_, onlyMoves));
  if (layout.stored.size() != layout.distinct.size()) {
    List squeezed;
    for (const int32_t axis : layout.axes) squeezed.push_back(layout.distinct[axis]);
    value = apply(SmeltMpsReshape, {value}, squeezed.empty() ? List{1} : squeezed);
  }
  if (!std::ranges::is_sorted(layout.order)) value = apply(SmeltMpsPermute, {value}, layout.order);
  if (isNarrow(tensor.type))
    value = apply({.method = SmeltMpsCast, .type = layout.array.type}, {value});
  layout.array.isResult = true;
  bind({tensor, layout.array, layout.array.offset + layout.bytes}, value);
}

void Plan::bind(Use use, Value value) {
  use.array.node = value.node;
  arrays_.push_back(use.array);
  uses_.push_back(use);
  addCost((use.end - use.array.offset) / sizeof(float));
}

void Plan::checkOverlaps() const {
  for (const Use& result : uses_) {
    if (!result.array.isResult) continue;
    for (const Use& other : uses_) {
      const bool isApart = other.array.buffer != result.array.buffer ||
                           other.end <= result.array.offset || result.end <= other.array.offset;
      need(&other == &result || isApart ||
           (other.isInPlace && areTheSame(other.tensor, result.tensor)));
    }
  }
}

}  // namespace smelt::mps
