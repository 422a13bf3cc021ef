// Runs a recurrent network. Whatever their layout and type, sequences are first gathered into a
// dense [time, sequence, width] in the compute type. The inputs' products then take one GEMM a
// layer, and each step takes a GEMM and a kernel for its cells.
#include <algorithm>
#include <cmath>

#include "libs/cudnn/entry.h"
#include "libs/cudnn/kernels/contraction.h"
#include "libs/cudnn/kernels/pointwise.h"
#include "libs/cudnn/kernels/recurrent.h"
#include "libs/cudnn/kernels/reductions.h"
#include "libs/cudnn/network.h"
#include "libs/cudnn/offers.h"

namespace smelt::cudnn {
namespace {

/// Hands out the parts of a workspace or a reserve. With no memory, it only counts.
class Arena {
 public:
  explicit Arena(const void* memory) : memory_(static_cast<const char*>(memory)) {}

  Tensor take(cudnnDataType_t type, std::initializer_list<int> sizes) {
    constexpr size_t alignment = 16;
    const Tensor part(Layout::packed(type, sizes), memory_ == nullptr ? nullptr : memory_ + used_);
    if (part.count() > INT32_MAX) unsupported("a layer with 2^31 activations or more");
    used_ += (part.bytes() + alignment - 1) / alignment * alignment;
    return part;
  }
  size_t used() const { return used_; }

 private:
  const char* memory_;
  size_t used_ = 0;
};

/// What a layer keeps for the gradients. States have a slot for the end of each step, between one
/// for each direction's start.
struct LayerRecord {
  Tensor input;  ///< The outputs of the layer below, unless they were gathered or dropped out.
  Tensor key;    ///< Of the dropout of the input.
  Tensor h, dh;  ///< [slot, sequence, each direction's outputs]
  Tensor gates, recurrent, c, unprojected;  ///< [direction, time or slot, sequence, ...]
};

/// One direction of one layer.
struct Strand {
  int pseudoLayer;
  bool isReversed;
  Tensor h, dh, gates, recurrent, c, unprojected;

  int steps() const { return gates.sizes[0]; }
  int timeOf(int step) const { return isReversed ? steps() - 1 - step : step; }
  int slotBefore(int time) const { return isReversed ? time + 2 : time; }
  int firstSlot() const { return slotBefore(timeOf(0)); }
  int lastSlot() const { return timeOf(steps() - 1) + 1; }
};

/// The slots that follow a step, which are the layer's outputs.
Tensor outputsIn(const Tensor& states) { return states.slice(0, 1, states.sizes[0] - 2); }

struct Memory {
  Arena workspace, reserve;
  Tensor table;  ///< The sequences' lengths, and then the first row of each time.
  Tensor widenedWeights, dx, dc, dUnprojected;
  std::vector<LayerRecord> layers;

  Memory(const Network& n, const SequenceLayout& x, bool isTraining, const void* workspaceData,
         const void* reserveData)
      : workspace(workspaceData), reserve(reserveData) {
    const cudnnDataType_t type = computeTypeOf(n.type);
    const int steps = x.steps, batch = x.batch(), directions = n.directions();
    table = workspace.take(CUDNN_DATA_INT32, {batch + steps});
    if (type != n.type) widenedWeights = workspace.take(type, {n.weightSpace().sizes[0]});
    if (isTraining) {
      dx = workspace.take(type, {steps, batch, n.inputs});
      dc = workspace.take(type, {batch, n.hidden});
      if (n.projects()) dUnprojected = workspace.take(type, {batch, n.hidden});
    }
    Arena& kept = isTraining ? reserve : workspace;
    for (int layer = 0; layer < n.layers; layer++) {
      LayerRecord r;
      // The room does not depend on the rate, which a program may change.
      const bool mayDrop = layer > 0 && isTraining && n.dropout != nullptr;
      if (layer == 0 || mayDrop) r.input = kept.take(type, {steps, batch, n.inputsOf(layer)});
      if (mayDrop) r.key = kept.take(CUDNN_DATA_INT64, {1});
      if (layer > 0 && (!mayDrop || n.dropout->rate == 0))
        r.input = outputsIn(layers.back().h), r.key = {};
      r.h = kept.take(type, {steps + 2, batch, directions * n.outputs});
      if (isTraining) r.dh = kept.take(type, {steps + 2, batch, directions * n.outputs});
      r.recurrent = r.gates = kept.take(type, {directions, steps, batch, n.gates() * n.hidden});
      if (n.cell == CUDNN_GRU)
        r.recurrent = kept.take(type, {directions, steps, batch, 3 * n.hidden});
      if (n.cell == CUDNN_LSTM) r.c = kept.take(type, {directions, steps + 2, batch, n.hidden});
      if (n.projects()) r.unprojected = kept.take(type, {directions, steps, batch, n.hidden});
      layers.push_back(r);
    }
  }
};

/// The gates as [row, gate, unit], and an input that each of them takes as it is.
Tensor byGate(const Tensor& rows, int hidden) {
  return {
      Layout::packed(rows.type, {rows.sizes[0] * rows.sizes[1], rows.sizes[2] / hidden, hidden}),
      rows.data};
}

class Run {
 public:
  Run(const NetworkCall& call, bool isTraining)
      : n_(call.network),
        call_(call),
        stream_(call.stream),
        memory_(n_, call.x, isTraining, call.workspace.data, call.reserve.data),
        parts_(n_.weights()),
        weights_(n_.weightSpace(), call.weights.data) {
    const SequenceLayout &x = call.x, &y = call.y;
    require(x.type == n_.type && x.width == n_.inputs);
    require(y.type == n_.type && y.width == n_.directions() * n_.outputs);
    require(x.order == y.order && x.steps == y.steps && x.lengths == y.lengths);
    require(n_.inputMode == CUDNN_LINEAR_INPUT || n_.inputs == n_.hidden);
    const auto holds = [](const Space& space, size_t bytes) {
      return bytes == 0 || (space.data != nullptr && space.bytes >= bytes);
    };
    require(holds(call.weights, weights_.bytes()) &&
            holds(call.workspace, memory_.workspace.used()) &&
            holds(call.reserve, memory_.reserve.used()));
  }

  void forward(const Signals& values) {
    prepare(values);
    gather(sequences(call_.x, values.x), memory_.layers[0].input, stream_);
    for (int layer = 0; layer < n_.layers; layer++) {
      const LayerRecord& record = memory_.layers[layer];
      if (record.key) {
        dropOut(*n_.dropout, keyOf(record), outputsIn(memory_.layers[layer - 1].h), record.input,
                stream_);
      }
      for (int direction = 0; direction < n_.directions(); direction++) {
        const Strand strand = strandOf(layer, direction);
        if (!isTakenByMps(strand, record.input, values)) advance(strand, record.input, values);
      }
    }
    scatter(outputsIn(memory_.layers.back().h), sequences(call_.y, values.y), stream_);
  }

  void backwardData(const Signals& gradients) {
    prepare(gradients);
    gather(sequences(call_.y, gradients.y), outputsIn(memory_.layers.back().dh), stream_);
    for (int layer = n_.layers - 1; layer >= 0; layer--) {
      const LayerRecord& record = memory_.layers[layer];
      const Tensor dInput = layer == 0 ? memory_.dx : outputsIn(memory_.layers[layer - 1].dh);
      for (int direction = 0; direction < n_.directions(); direction++) {
        retrace(strandOf(layer, direction), dInput, gradients);
      }
      if (record.key) repeatDropout(*n_.dropout, keyOf(record), dInput, dInput, stream_);
    }
    scatter(memory_.dx, sequences(call_.x, gradients.x), stream_);
  }

  void backwardWeights(const State& hx, double beta) const {
    checkStates({hx}, n_.outputs);
    const auto addProducts = [&](const Matrix& matrix, const Tensor& dOutput, const Tensor& input) {
      if (!matrix.exists()) return;
      multiply(dOutput.joined().transposed(), input.joined().transposed(), beta,
               matrix.in(weights_), stream_);
    };
    const auto addSums = [&](const Matrix& bias, const Tensor& dOutput) {
      if (bias.exists()) reduce({dOutput.joined(), bias.in(weights_), {1, beta}}, stream_);
    };
    for (int i = 0; i < n_.pseudoLayers(); i++) {
      const int layer = i / n_.directions();
      const Strand s = strandOf(layer, i % n_.directions());
      const LayerWeights& w = parts_[i];
      addProducts(w.input, s.gates, memory_.layers[layer].input);
      addProducts(w.recurrent, s.recurrent, s.h.slice(0, s.slotBefore(0), s.steps()));
      addProducts(w.projection, outputsIn(s.dh), s.unprojected);
      addSums(w.inputBias, s.gates);
      addSums(w.recurrentBias, s.recurrent);
    }
  }

 private:
  static uint64_t* keyOf(const LayerRecord& record) {
    return static_cast<uint64_t*>(record.key.data);
  }
  int* lengths() const { return static_cast<int*>(memory_.table.data); }

  /// Checks the signals, sends the table to the device, and widens the weights.
  void prepare(const Signals& signals) {
    require(signals.x != nullptr && signals.y != nullptr);
    checkStates({signals.hx, signals.hy}, n_.outputs);
    if (n_.cell == CUDNN_LSTM) checkStates({signals.cx, signals.cy}, n_.hidden);
    const SequenceLayout& x = call_.x;
    std::vector<int> table = x.lengths;
    for (int time = 0, row = 0; time < x.steps; time++) {
      table.push_back(x.order == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED ? time : row);
      for (const int length : x.lengths) row += !isPacked() || time < length;
    }
    upload(table.data(), static_cast<int>(table.size()), lengths(), stream_);
    if (!memory_.widenedWeights) return;
    copy(weights_, memory_.widenedWeights, stream_);
    weights_ = memory_.widenedWeights;
  }

  bool isPacked() const { return call_.x.order == CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED; }

  Sequences sequences(const SequenceLayout& layout, const void* data) const {
    const bool isBatchMajor = layout.order == CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED;
    return {Tensor({layout.type}, data),        lengths(),
            lengths() + layout.batch(),         isBatchMajor ? layout.steps : 1,
            !isPacked() && layout.fillsPadding, layout.padding};
  }

  Strand strandOf(int layer, int direction) const {
    const LayerRecord& r = memory_.layers[layer];
    const int first = direction * n_.outputs;
    return {layer * n_.directions() + direction,
            direction == 1,
            r.h.slice(2, first, n_.outputs),
            r.dh.slice(2, first, n_.outputs),
            r.gates[direction],
            r.recurrent[direction],
            r.c[direction],
            r.unprojected[direction]};
  }

  Layout statesOf(int width) const {
    return Layout::packed(n_.type, {n_.pseudoLayers(), call_.x.batch(), width});
  }

  /// NVIDIA's library takes the type of a state from the network, whatever its descriptor says.
  void checkStates(std::initializer_list<State> states, int width) const {
    for (const auto [descriptor, data] : states) {
      if (data == nullptr) continue;
      const Layout& layout = layoutOf(descriptor);
      require(layout.hasSizesOf(statesOf(width)) && layout.hasStridesOf(statesOf(width)));
    }
  }

  /// A strand's part of one of the program's states.
  Tensor stateOf(const Strand& s, const State& state, int width) const {
    return Tensor(statesOf(width), state.data)[s.pseudoLayer];
  }

  Step stepOf(const Strand& s, int time) const {
    const LayerWeights& w = parts_[s.pseudoLayer];
    const int before = s.slotBefore(time), after = time + 1;
    const bool clips = n_.clipMode == CUDNN_RNN_CLIP_MINMAX;
    return {.cell = n_.cell,
            .time = time,
            .batch = call_.x.batch(),
            .hidden = n_.hidden,
            .outputs = n_.outputs,
            .stateStride = s.h.strides[1],
            .lengths = lengths(),
            .lowestCell = clips ? n_.lowestCell : -HUGE_VAL,
            .highestCell = clips ? n_.highestCell : HUGE_VAL,
            .gates = s.gates[time].data,
            .recurrent = s.recurrent[time].data,
            .inputBias = w.inputBias.in(weights_).data,
            .recurrentBias = w.recurrentBias.in(weights_).data,
            .hBefore = s.h[before].data,
            .hAfter = s.h[after].data,
            .cBefore = s.c[before].data,
            .cAfter = s.c[after].data,
            .unprojected = s.unprojected[time].data,
            .dhAfter = s.dh[after].data,
            .dhBefore = s.dh[before].data,
            .dc = memory_.dc.data};
  }

  /// MPS keeps nothing for the gradients, so it is offered only inference, which has no `dh`.
  bool isTakenByMps(const Strand& s, const Tensor& input, const Signals& values) const {
    const LayerWeights& w = parts_[s.pseudoLayer];
    if (s.dh || n_.cell == CUDNN_GRU || n_.projects() || n_.clipMode != CUDNN_RNN_CLIP_NONE ||
        !w.input.exists() || std::ranges::min(call_.x.lengths) != s.steps()) {
      return false;
    }
    const auto state = [&](const State& each) { return offered(stateOf(s, each, n_.hidden)); };
    return mps::take(mps::Recurrent{.cell = n_.cell == CUDNN_LSTM       ? mps::Cell::Lstm
                                            : n_.cell == CUDNN_RNN_RELU ? mps::Cell::Relu
                                                                        : mps::Cell::Tanh,
                                    .isReversed = s.isReversed,
                                    .x = offered(input),
                                    .y = offered(outputsIn(s.h)),
                                    .inputWeights = offered(w.input.in(weights_)),
                                    .recurrentWeights = offered(w.recurrent.in(weights_)),
                                    .inputBias = offered(w.inputBias.in(weights_)[0]),
                                    .recurrentBias = offered(w.recurrentBias.in(weights_)[0]),
                                    .hx = state(values.hx),
                                    .cx = state(values.cx),
                                    .hy = state(values.hy),
                                    .cy = state(values.cy)},
                     stream_);
  }

  void advance(const Strand& s, const Tensor& input, const Signals& values) const {
    const LayerWeights& w = parts_[s.pseudoLayer];
    if (w.input.exists()) {
      multiply(input.joined(), w.input.in(weights_), 0, s.gates.joined(), stream_);
    } else {
      copy(byGate(input, n_.hidden), byGate(s.gates, n_.hidden), stream_);
    }
    copy(stateOf(s, values.hx, n_.outputs), s.h[s.firstSlot()], stream_);
    copy(stateOf(s, values.cx, n_.hidden), s.c[s.firstSlot()], stream_);
    for (int step = 0; step < s.steps(); step++) {
      const int time = s.timeOf(step);
      multiply(s.h[s.slotBefore(time)], w.recurrent.in(weights_), n_.cell == CUDNN_GRU ? 0 : 1,
               s.recurrent[time], stream_);
      stepForward(stepOf(s, time), s.h.isDouble(), stream_);
      if (n_.projects())
        multiply(s.unprojected[time], w.projection.in(weights_), 1, s.h[time + 1], stream_);
    }
    copy(s.h[s.lastSlot()], stateOf(s, values.hy, n_.outputs), stream_);
    if (s.c) copy(s.c[s.lastSlot()], stateOf(s, values.cy, n_.hidden), stream_);
  }

  /// The strand's slots of `dh` come with the gradients of its outputs.
  void retrace(const Strand& s, const Tensor& dInput, const Signals& gradients) const {
    const LayerWeights& w = parts_[s.pseudoLayer];
    copy({}, s.dh[s.firstSlot()], stream_);
    copy(stateOf(s, gradients.hy, n_.outputs), s.dh[s.lastSlot()], stream_, {1, 1});
    if (s.c) copy(stateOf(s, gradients.cy, n_.hidden), memory_.dc, stream_);
    for (int step = s.steps() - 1; step >= 0; step--) {
      const int time = s.timeOf(step);
      Step cells = stepOf(s, time);
      if (n_.projects()) {
        multiply(s.dh[time + 1], w.projection.in(weights_).transposed(), 0, memory_.dUnprojected,
                 stream_);
        cells.unprojected = memory_.dUnprojected.data;
      }
      stepBackward(cells, s.h.isDouble(), stream_);
      multiply(s.recurrent[time], w.recurrent.in(weights_).transposed(), 1,
               s.dh[s.slotBefore(time)], stream_);
    }
    copy(s.dh[s.firstSlot()], stateOf(s, gradients.hx, n_.outputs), stream_);
    if (s.c) copy(memory_.dc, stateOf(s, gradients.cx, n_.hidden), stream_);

    const double beta = s.isReversed ? 1 : 0;
    if (w.input.exists()) {
      multiply(s.gates.joined(), w.input.in(weights_).transposed(), beta, dInput.joined(), stream_);
    } else {
      reduce({byGate(s.gates, n_.hidden), byGate(dInput, n_.hidden), {1, beta}}, stream_);
    }
  }

  const Network& n_;
  const NetworkCall& call_;
  cudaStream_t stream_;
  Memory memory_;
  std::vector<LayerWeights> parts_;
  Tensor weights_;
};

}  // namespace

SpaceSizes spaceSizes(const Network& network, const SequenceLayout& x, bool isTraining) {
  const Memory memory(network, x, isTraining, nullptr, nullptr);
  return {memory.workspace.used(), memory.reserve.used()};
}

void runForward(const NetworkCall& call, bool isTraining, const Signals& values) {
  Run(call, isTraining).forward(values);
}

void runBackwardData(const NetworkCall& call, const Signals& gradients) {
  Run(call, true).backwardData(gradients);
}

void runBackwardWeights(const NetworkCall& call, const State& hx, double beta) {
  Run(call, true).backwardWeights(hx, beta);
}

}  // namespace smelt::cudnn
