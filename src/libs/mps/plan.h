#pragma once

#include <initializer_list>
#include <vector>

#include "libs/mps/encoding.h"
#include "libs/mps/operations.h"

namespace smelt::mps {

/// Thrown when an operation turns out to be one for our own kernel.
struct Declined {};

inline void need(bool condition) {
  if (!condition) throw Declined();
}

/// A shape, or some axes.
using List = std::vector<int32_t>;

List shapeOf(const Tensor& tensor);

class Plan;

/// A tensor of a plan's graph.
struct Value {
  Plan* plan;
  int32_t node;
};

/// A graph, and the memory that it reads and writes. The nodes hold no address and no value that
/// varies from call to call, so they are the key by which graphs are reused.
class Plan {
 public:
  /// In logical order, and in float unless it is complex. It may overlap no output.
  Value read(const Tensor& tensor) { return feed(tensor, false); }
  /// Likewise, but it may be an output too: each element affects only its own place.
  Value readInPlace(const Tensor& tensor) { return feed(tensor, true); }
  Value scalar(float value);
  Value constant(float value) { return apply({.method = SmeltMpsConstant, .value = value}, {}); }

  /// `node` comes with its method and its settings.
  Value apply(SmeltMpsNode node, std::initializer_list<Value> inputs, const List& list = {});
  Value apply(SmeltMpsMethod method, std::initializer_list<Value> inputs, const List& list = {}) {
    return apply({.method = method}, inputs, list);
  }

  /// alpha * value + beta * old
  Value blend(Value value, Blend factors, const Tensor& old);
  void write(const Tensor& tensor, Value value);
  void write(const Tensor& tensor, Value value, Blend factors) {
    write(tensor, blend(value, factors, tensor));
  }

  /// Declines a plan whose memory overlaps in a way that MPS could get wrong.
  void checkOverlaps() const;
  void addCost(uint64_t threads) { cost_ += threads; }

  const std::vector<SmeltMpsNode>& nodes() const { return nodes_; }
  const std::vector<SmeltMpsArray>& arrays() const { return arrays_; }
  uint64_t cost() const { return cost_; }

 private:
  struct Use {
    Tensor tensor;
    SmeltMpsArray array;
    size_t end = 0;
    bool isInPlace = false;
  };

  Value feed(const Tensor& tensor, bool isInPlace);
  void bind(Use use, Value value);

  std::vector<SmeltMpsNode> nodes_;
  std::vector<SmeltMpsArray> arrays_;
  std::vector<Use> uses_;
  uint64_t cost_ = 0;
};

inline Value operator+(Value a, Value b) { return a.plan->apply(SmeltMpsAdd, {a, b}); }
inline Value operator-(Value a, Value b) { return a.plan->apply(SmeltMpsSubtract, {a, b}); }
inline Value operator*(Value a, Value b) { return a.plan->apply(SmeltMpsMultiply, {a, b}); }
inline Value operator/(Value a, Value b) { return a.plan->apply(SmeltMpsDivide, {a, b}); }

}  // namespace smelt::mps
