#include "libs/cudnn/kernels/recurrent.h"
#include "libs/cudnn/kernels/values.cuh"

namespace smelt::cudnn {
namespace {

enum LstmGate { Input, Forget, Candidate, Output };
enum GruGate { Reset, Update, Fresh };

/// One hidden unit of one sequence.
template <class Value>
struct Unit {
  const Step& step;
  const int sequence = static_cast<int>(globalThread()) / step.hidden;
  const int index = static_cast<int>(globalThread()) % step.hidden;
  const int gates = step.cell == CUDNN_LSTM ? 4 : step.cell == CUDNN_GRU ? 3 : 1;

  __device__ bool isLive() const { return step.time < step.lengths[sequence]; }
  __device__ bool hasState() const { return index < step.outputs; }

  __device__ Value& of(const void* rows, int stride, int column) const {
    return static_cast<Value*>(const_cast<void*>(rows))[sequence * stride + column];
  }
  __device__ Value& state(const void* h) const { return of(h, step.stateStride, index); }
  __device__ Value& own(const void* rows) const { return of(rows, step.hidden, index); }
  __device__ Value& gate(int which) const {
    return of(step.gates, gates * step.hidden, which * step.hidden + index);
  }
  __device__ Value& recurrent(int which) const {
    return of(step.recurrent, gates * step.hidden, which * step.hidden + index);
  }
  __device__ Value bias(const void* biases, int which) const {
    return biases != nullptr ? of(biases, 0, which * step.hidden + index) : 0;
  }
};

/// Replaces the products by the gates' values, in a loop so that each curve is compiled once. A
/// ReLU keeps its input, since its gradient tells 0 from less.
template <class Value>
__device__ void openGates(const Unit<Value>& unit) {
  const Step& step = unit.step;
#pragma nounroll
  for (int which = 0; which < unit.gates; which++) {
    Value fromState = unit.bias(step.recurrentBias, which);
    if (step.cell == CUDNN_GRU) {
      fromState = unit.recurrent(which) += fromState;
      if (which == Fresh) fromState *= unit.gate(Reset);
    }
    const Value sum = unit.gate(which) + unit.bias(step.inputBias, which) + fromState;
    static_assert(+Candidate == +Fresh);
    const bool isTanh = step.cell == CUDNN_RNN_TANH || which == Candidate;
    unit.gate(which) = step.cell == CUDNN_RNN_RELU ? sum : isTanh ? tanh(sum) : sigmoid(sum);
  }
}

/// A cell is stored as it is, and clipped wherever it is used.
template <class Value>
__device__ Value clipped(const Step& step, Value cell) {
  const Value low = as<Value>(step.lowestCell), high = as<Value>(step.highestCell);
  return cell < low ? low : cell > high ? high : cell;
}

template <class Value>
__device__ Value advanceLiveUnit(const Unit<Value>& unit) {
  const Step& step = unit.step;
  openGates(unit);
  if (step.cell == CUDNN_GRU) {
    const Value update = unit.gate(Update);
    return (1 - update) * unit.gate(Fresh) + update * unit.state(step.hBefore);
  }
  if (step.cell == CUDNN_RNN_TANH) return unit.gate(0);
  if (step.cell == CUDNN_RNN_RELU) return rectify(unit.gate(0), true);
  const Value kept = unit.gate(Forget) * clipped(step, unit.own(step.cBefore));
  const Value c = unit.own(step.cAfter) = kept + unit.gate(Input) * unit.gate(Candidate);
  return unit.gate(Output) * tanh(clipped(step, c));
}

template <class Value>
__global__ void advance(Step step) {
  if (globalThread() >= step.batch * step.hidden) return;
  const Unit<Value> unit{step};
  const bool isLive = unit.isLive(), projects = step.unprojected != nullptr;
  const Value h = isLive ? advanceLiveUnit(unit) : 0;
  if (!isLive && step.cell == CUDNN_LSTM) unit.own(step.cAfter) = unit.own(step.cBefore);
  if (projects) unit.own(step.unprojected) = h;
  if (unit.hasState())
    unit.state(step.hAfter) = !isLive ? unit.state(step.hBefore) : projects ? 0 : h;
}

template <class Value>
__device__ void retraceLstm(const Unit<Value>& unit, Value dh) {
  const Step& step = unit.step;
  const Value i = unit.gate(Input), f = unit.gate(Forget), g = unit.gate(Candidate),
              o = unit.gate(Output);
  const Value before = unit.own(step.cBefore), after = unit.own(step.cAfter);
  const Value usedBefore = clipped(step, before), usedAfter = clipped(step, after);
  const Value squashed = tanh(usedAfter);
  const Value dc =
      unit.own(step.dc) + (usedAfter != after ? 0 : dh * o * (1 - squashed * squashed));
  unit.gate(Input) = dc * g * i * (1 - i);
  unit.gate(Forget) = dc * usedBefore * f * (1 - f);
  unit.gate(Candidate) = dc * i * (1 - g * g);
  unit.gate(Output) = dh * squashed * o * (1 - o);
  unit.own(step.dc) = usedBefore != before ? 0 : dc * f;
}

template <class Value>
__device__ void retraceGru(const Unit<Value>& unit, Value dh) {
  const Value r = unit.gate(Reset), z = unit.gate(Update), n = unit.gate(Fresh);
  const Value dn = dh * (1 - z) * (1 - n * n);
  unit.gate(Reset) = unit.recurrent(Reset) = dn * unit.recurrent(Fresh) * r * (1 - r);
  unit.gate(Update) = unit.recurrent(Update) =
      dh * (unit.state(unit.step.hBefore) - n) * z * (1 - z);
  unit.gate(Fresh) = dn;
  unit.recurrent(Fresh) = dn * r;
  unit.state(unit.step.dhBefore) += dh * z;
}

template <class Value>
__global__ void retrace(Step step) {
  if (globalThread() >= step.batch * step.hidden) return;
  const Unit<Value> unit{step};
  if (!unit.isLive()) {
#pragma nounroll
    for (int which = 0; which < unit.gates; which++) unit.gate(which) = unit.recurrent(which) = 0;
    if (unit.hasState()) unit.state(step.dhBefore) += unit.state(step.dhAfter);
    return;
  }
  const Value dh =
      step.unprojected != nullptr ? unit.own(step.unprojected) : unit.state(step.dhAfter);
  if (step.cell == CUDNN_LSTM) return retraceLstm(unit, dh);
  if (step.cell == CUDNN_GRU) return retraceGru(unit, dh);
  const Value h = unit.gate(0);
  unit.gate(0) = step.cell == CUDNN_RNN_TANH ? dh * (1 - h * h) : h >= 0 ? dh : 0;
}

struct Transfer {
  Elements values;
  void* dense;
  const int *lengths, *starts;
  int count, batch, width, spacing;
  bool gathers, fillsPadding;
  Scalar padding;
};

template <class Value>
__global__ void transferRows(Transfer t) {
  if (globalThread() >= t.count) return;
  const int index = static_cast<int>(globalThread()), row = index / t.width;
  const int time = row / t.batch, sequence = row % t.batch;
  const int offset = (t.starts[time] + sequence * t.spacing) * t.width + index % t.width;
  const bool isLive = time < t.lengths[sequence];
  Value& dense = static_cast<Value*>(t.dense)[index];
  if (t.gathers) {
    dense = isLive ? t.values.load<Value>(offset) : 0;
  } else if (isLive || t.fillsPadding) {
    t.values.store(offset, isLive ? dense : as<Value>(t.padding));
  }
}

void transfer(const Sequences& s, const Tensor& dense, bool gathers, cudaStream_t stream) {
  const auto count = static_cast<int>(dense.count());
  launchEach(dense.isDouble() ? transferRows<double> : transferRows<float>, count, stream,
             {s.values, dense.data, s.lengths, s.starts, count, dense.sizes[1], dense.sizes[2],
              s.spacing, gathers, s.fillsPadding, s.padding});
}

struct Chunk {
  int values[blockThreads];
};

__global__ void storeChunk(Chunk chunk, int count, int* destination) {
  if (globalThread() < count) destination[threadIdx.x] = chunk.values[threadIdx.x];
}

}  // namespace

void stepForward(const Step& step, bool isDouble, cudaStream_t stream) {
  launchEach(isDouble ? advance<double> : advance<float>, step.batch * step.hidden, stream, step);
}

void stepBackward(const Step& step, bool isDouble, cudaStream_t stream) {
  launchEach(isDouble ? retrace<double> : retrace<float>, step.batch * step.hidden, stream, step);
}

void gather(const Sequences& sequences, const Tensor& dense, cudaStream_t stream) {
  transfer(sequences, dense, true, stream);
}

void scatter(const Tensor& dense, const Sequences& sequences, cudaStream_t stream) {
  transfer(sequences, dense, false, stream);
}

void upload(const int* values, int count, int* destination, cudaStream_t stream) {
  for (int first = 0; first < count; first += blockThreads) {
    const int size = min(count - first, blockThreads);
    Chunk chunk{};
    memcpy(chunk.values, values + first, size * sizeof(int));
    launchEach(storeChunk, size, stream, chunk, size, destination + first);
  }
}

}  // namespace smelt::cudnn
